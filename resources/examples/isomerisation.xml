<?xml version="1.0" encoding="UTF-8"?>
<!-- The four reaction conditions of section 6.1.2 in Valero (2010). -->
<design name="Isomerisation of n-octane">
  <condition name="Reaction">
    <type name="Feed">
      <element name="Paraffin pressure" min="0.5" max="2" step="0.05" unit="bar"/>
      <element name="Hydrogen pressure" min="6" max="18" step="0.25" unit="bar"/>
    </type>
    <element name="Temperature" min="503" max="543" step="1" unit="K"/>
    <element name="Contact time" min="0.16" max="18" scale="log" unit="h"/>
  </condition>
  <response name="Conversion" unit="%" min="0" max="100"/>
  <response name="Monobranched" unit="%" min="0" max="100"/>
  <response name="Dibranched" unit="%" min="0" max="100"/>
  <!-- A second branch raises the octane number about as much as the first. -->
  <objective name="Branching" goal="maximize" formula="Monobranched + 2 * Dibranched"/>
</design>
