/** The check of the plugin in a real workbench. Its agent is scripted, and no model is asked. */
@org.jspecify.annotations.NullMarked
package dev.muster.examples.eclipse.driver;
