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

  <artifactId>mocklesstester-worker</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.mocklesstester</groupId>
      <artifactId>mocklesstester-guard</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jacoco</groupId>
      <artifactId>org.jacoco.core</artifactId>
    </dependency>
    <!-- Before pitest-entry, which carries a copy of ASM under the same names. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
    </dependency>
    <dependency>
      <groupId>org.pitest</groupId>
      <artifactId>pitest-entry</artifactId>
      <version>1.30.2</version>
      <exclusions>
        <!-- Only PIT's reports use it. -->
        <exclusion>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-text</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>worker</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the shaded jar. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <relocation>
                  <pattern>org.jacoco</pattern>
                  <shadedPattern>dev.mocklesstester.worker.shaded.jacoco</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.objectweb.asm</pattern>
                  <shadedPattern>dev.mocklesstester.worker.shaded.asm</shadedPattern>
                </relocation>
                <!-- PIT's core has its own copy of ASM; sharing ours spares loading and warming it twice. -->
                <relocation>
                  <pattern>org.pitest.reloc.asm</pattern>
                  <shadedPattern>dev.mocklesstester.worker.shaded.asm</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.pitest</pattern>
                  <shadedPattern>dev.mocklesstester.worker.shaded.pitest</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
                <!-- PIT lists and filters mutants for us; it runs and reports nothing. -->
                <filter>
                  <artifact>org.pitest:*</artifact>
                  <includes>
                    <include>functional_interfaces.txt</include>
                    <include>org/pitest/bytecode/**</include>
                    <include>org/pitest/classinfo/**</include>
                    <include>org/pitest/classpath/**</include>
                    <include>org/pitest/coverage/*</include>
                    <include>org/pitest/coverage/analysis/**</include>
                    <include>org/pitest/functional/**</include>
                    <include>org/pitest/help/**</include>
                    <include>org/pitest/mutationtest/*</include>
                    <include>org/pitest/mutationtest/build/**</include>
                    <include>org/pitest/mutationtest/config/**</include>
                    <include>org/pitest/mutationtest/engine/**</include>
                    <include>org/pitest/plugin/*</include>
                    <include>org/pitest/sequence/**</include>
                    <include>org/pitest/util/**</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
