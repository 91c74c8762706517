<?xml version="1.0" encoding="UTF-8"?>
<!-- The ranges of figure 6.41 in Valero (2010). Each amount is a molar ratio to Si + Ti in the gel. -->
<design name="Titanium silicate for cyclohexene epoxidation">
  <condition name="Gel">
    <type name="Surfactants">
      <element name="CTMA" min="0" max="0.45" step="0.01"/>
      <element name="TMA" min="0" max="0.75" step="0.05"/>
    </type>
    <element name="OH" min="0.15" max="0.59" step="0.02"/>
    <element name="Ti" min="0.001" max="0.206" step="0.001"/>
  </condition>
  <response name="Conversion" unit="%" min="0" max="100"/>
  <response name="Selectivity" unit="%" min="0" max="100"/>
  <objective name="Epoxide yield" goal="maximize" formula="Conversion * Selectivity / 100"/>
</design>
