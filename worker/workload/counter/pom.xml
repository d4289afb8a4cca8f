<!-- The counting agent, with its own copy of ASM. CMake builds it, and sets `output`. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hotgrid</groupId>
  <artifactId>counter</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2020-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.9</version>
    </dependency>
  </dependencies>

  <build>
    <directory>${output}</directory>
    <finalName>counter</finalName>
    <sourceDirectory>../..</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <includes>
            <include>workload/counter/*.java</include>
            <include>trial/*.java</include>
            <include>project/java/*.java</include>
          </includes>
          <compilerArgs>
            <arg>-Xlint:all,-options,-path</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <!-- Every class loader must leave java.* to the boot loader, so all code can reach these
               classes, and none can have others of their names. -->
          <relocations>
            <relocation>
              <pattern>hotgrid.</pattern>
              <shadedPattern>java.hotgrid.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.objectweb.asm.</pattern>
              <shadedPattern>java.hotgrid.asm.</shadedPattern>
            </relocation>
          </relocations>
          <transformers>
            <transformer
                implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
              <manifestEntries>
                <Premain-Class>java.hotgrid.Agent</Premain-Class>
              </manifestEntries>
            </transformer>
          </transformers>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
