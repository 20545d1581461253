<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sample</groupId>
    <artifactId>samples</artifactId>
    <version>1</version>
  </parent>

  <artifactId>awkward</artifactId>

  <dependencies>
    <dependency>
      <groupId>local</groupId>
      <artifactId>first</artifactId>
      <version>1</version>
      <scope>system</scope>
      <systemPath>${project.basedir}/lib/first.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>local</groupId>
      <artifactId>second</artifactId>
      <version>1</version>
      <scope>system</scope>
      <systemPath>${project.basedir}/lib/second.jar</systemPath>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>code</sourceDirectory>
    <testSourceDirectory>checks</testSourceDirectory>
    <plugins>
      <plugin>
        <groupId>org.jacoco</groupId>
        <artifactId>jacoco-maven-plugin</artifactId>
        <version>0.8.16</version>
        <executions>
          <execution><goals><goal>prepare-agent</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>@{argLine} "-Dfrom.arguments=two words"</argLine>
          <systemPropertyVariables><from.properties>property</from.properties></systemPropertyVariables>
          <environmentVariables><FROM_ENVIRONMENT>variable</FROM_ENVIRONMENT></environmentVariables>
          <additionalClasspathElements><!-- runtime jars --></additionalClasspathElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
