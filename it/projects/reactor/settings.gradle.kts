pluginManagement {
    repositories {
        mavenLocal()
        mavenCentral()
    }
    plugins {
        id("dev.mocklesstester") version providers.systemProperty("plugin.version").get()
    }
}

include("model", "billing", "web")
