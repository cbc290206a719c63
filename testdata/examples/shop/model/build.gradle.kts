plugins {
    `java-library`
    id("threadcheck")
}

dependencies {
    compileOnlyApi("threadcheck:threadcheck:0.1.0")
}
