<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.eclipse.ui.startup">
    <startup class="dev.muster.examples.eclipse.driver.WorkbenchCheck"/>
  </extension>
  <extension point="org.eclipse.ui.perspectives">
    <perspective id="dev.muster.eclipse.driver.perspective" name="Check"
        class="dev.muster.examples.eclipse.driver.CheckPerspective"/>
  </extension>
  <extension id="product" point="org.eclipse.core.runtime.products">
    <product application="org.eclipse.ui.ide.workbench" name="Eclipse">
      <property name="appName" value="Eclipse"/>
      <property name="cssTheme" value="org.eclipse.e4.ui.css.theme.e4_default"/>
      <property name="applicationCSSResources" value="platform:/plugin/org.eclipse.ui.themes/images/"/>
      <property name="preferenceCustomization" value="preferences.ini"/>
    </product>
  </extension>
</plugin>
