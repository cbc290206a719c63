package org.gradle.api.plugins;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface ExtensionContainer {
    ExtraPropertiesExtension getExtraProperties();
}
