<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mocklesstester</groupId>
    <artifactId>mocklesstester-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>mocklesstester-gradle-plugin</artifactId>
  <name>MocklessTester Gradle plugin</name>

  <dependencies>
    <dependency>
      <groupId>dev.mocklesstester</groupId>
      <artifactId>mocklesstester-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The oldest supported Gradle, as a plain jar, so that building this needs no Gradle. -->
    <dependency>
      <groupId>dev.gradleplugins</groupId>
      <artifactId>gradle-api</artifactId>
      <version>8.9</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.codehaus.groovy</groupId>
      <artifactId>groovy</artifactId>
      <version>3.0.21</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <proc>none</proc>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
