<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sample</groupId>
    <artifactId>samples</artifactId>
    <version>1</version>
  </parent>

  <artifactId>reactor</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>model</module>
    <module>billing</module>
    <module>web</module>
  </modules>
</project>
