<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sample</groupId>
    <artifactId>reactor</artifactId>
    <version>1</version>
  </parent>

  <artifactId>web</artifactId>
  <packaging>war</packaging>

  <dependencies>
    <dependency>
      <groupId>sample</groupId>
      <artifactId>billing</artifactId>
      <version>1</version>
    </dependency>
  </dependencies>
</project>
