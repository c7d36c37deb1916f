<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jetbridge</groupId>
    <artifactId>jetbridge-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>jetbridge-benchmark</artifactId>
  <name>Jetbridge benchmark</name>
  <description>Measures the bundle beside Apache's driver</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jetbridge</groupId>
      <artifactId>jetbridge-jdbc</artifactId>
      <version>${project.version}</version>
      <classifier>all</classifier>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.jetbridge</groupId>
      <artifactId>jetbridge-it-support</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite.avatica</groupId>
      <artifactId>avatica-core</artifactId>
      <version>${avatica.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>run</id>
      <activation>
        <property>
          <name>run</name>
          <value>Benchmark</value>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <!-- Apache's driver takes our URLs too, so it stays off the class path. -->
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>peer</id>
                <phase>package</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/peer</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.arrow</groupId>
                      <artifactId>flight-sql-jdbc-driver</artifactId>
                      <version>${peer.version}</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
