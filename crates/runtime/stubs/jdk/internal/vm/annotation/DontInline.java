package jdk.internal.vm.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Only for compiling against. HotSpot heeds it in classes on the boot class path. */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {}
