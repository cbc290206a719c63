package org.springframework.boot.loader;

/** It stands for Spring Boot's class loader. */
public class Launcher {
    public static void load() throws InterruptedException { Thread.sleep(1); }
}
