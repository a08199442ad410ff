<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.eclipse.ui.views">
    <category id="dev.muster.eclipse" name="Muster"/>
    <view id="dev.muster.eclipse.chat" name="Muster" category="dev.muster.eclipse"
        class="dev.muster.examples.eclipse.ChatView" icon="icons/chat.svg"/>
  </extension>
  <extension point="org.eclipse.ui.perspectiveExtensions">
    <perspectiveExtension targetID="org.eclipse.ui.resourcePerspective">
      <view id="dev.muster.eclipse.chat" relative="org.eclipse.ui.editorss" relationship="right"
          ratio="0.5" visible="false"/>
      <viewShortcut id="dev.muster.eclipse.chat"/>
    </perspectiveExtension>
    <perspectiveExtension targetID="org.eclipse.jdt.ui.JavaPerspective">
      <view id="dev.muster.eclipse.chat" relative="org.eclipse.ui.editorss" relationship="right"
          ratio="0.5" visible="false"/>
      <viewShortcut id="dev.muster.eclipse.chat"/>
    </perspectiveExtension>
  </extension>
  <extension point="org.eclipse.ui.preferencePages">
    <page id="dev.muster.eclipse.preferences" name="Muster"
        class="dev.muster.examples.eclipse.MusterPreferencePage"/>
  </extension>
  <extension id="finding" name="Muster Review" point="org.eclipse.core.resources.markers">
    <super type="org.eclipse.core.resources.problemmarker"/>
    <super type="org.eclipse.core.resources.textmarker"/>
    <attribute name="fingerprint"/>
    <attribute name="repository"/>
    <persistent value="true"/>
  </extension>
  <extension point="org.eclipse.ui.ide.markerResolution">
    <markerResolutionGenerator markerType="dev.muster.eclipse.finding"
        class="dev.muster.examples.eclipse.FindingResolutions"/>
  </extension>
</plugin>
