plugins {
    `java-library`
    id("dev.mocklesstester")
}

apply(from = "../../sample.gradle")

dependencies {
    api(project(":model"))
}

mockless {
    fakes = true
}
