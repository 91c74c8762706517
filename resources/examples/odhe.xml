<?xml version="1.0" encoding="UTF-8"?>
<!-- The thirteen elements of section 6.1.1 in Valero (2010). -->
<design name="Mixed oxide for ethane to ethene">
  <!-- Two to four elements at once; one that is present makes up at least 5 mol%. -->
  <compound name="Active phase" unit="mol%" select="4" select-min="2">
    <element name="Ga" min="5" max="95" step="1"/>
    <element name="Cu" min="5" max="95" step="1"/>
    <element name="P" min="5" max="95" step="1"/>
    <element name="Mn" min="5" max="95" step="1"/>
    <element name="Mo" min="5" max="95" step="1"/>
    <element name="W" min="5" max="95" step="1"/>
    <element name="Sn" min="5" max="95" step="1"/>
    <element name="Cr" min="5" max="95" step="1"/>
    <element name="Co" min="5" max="95" step="1"/>
    <element name="Zr" min="5" max="95" step="1"/>
    <element name="Ca" min="5" max="95" step="1"/>
    <element name="La" min="5" max="95" step="1"/>
    <element name="Au" min="5" max="95" step="1"/>
  </compound>
  <response name="Conversion" unit="%" min="0" max="100"/>
  <response name="Selectivity" unit="%" min="0" max="100"/>
  <objective name="Ethene yield" goal="maximize" formula="Conversion * Selectivity / 100"/>
</design>
