<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mocklesstester</groupId>
    <artifactId>mocklesstester-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>dev.mocklesstester.gradle.plugin</artifactId>
  <packaging>pom</packaging>
  <name>MocklessTester Gradle plugin marker</name>
  <description>Leads Gradle from the plugin id dev.mocklesstester to the plugin's jar.</description>

  <dependencies>
    <dependency>
      <groupId>dev.mocklesstester</groupId>
      <artifactId>mocklesstester-gradle-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
