<!-- Makes Maven load these two from its extension class path. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.eventspy.EventSpy</role>
      <role-hint>hotgrid</role-hint>
      <implementation>hotgrid.MavenSpy</implementation>
    </component>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>hotgrid</role-hint>
      <implementation>hotgrid.MavenModuleSelector</implementation>
    </component>
  </components>
</component-set>
