<?xml version="1.0" encoding="UTF-8"?>
<!-- The test problem of Wolf et al. (2000), as equations 6.3 to 6.6 of Valero (2010) give it. -->
<design name="Mixed oxide for propane to propene">
  <compound name="Metals" unit="mol%">
    <element name="V" step="0.1"/>
    <element name="Mg" step="0.1"/>
    <element name="Mo" step="0.1"/>
    <element name="Mn" step="0.1"/>
    <element name="Fe" step="0.1"/>
  </compound>
  <response name="Conversion"/>
  <response name="Selectivity"/>
  <objective name="Yield" goal="maximize" formula="Conversion * Selectivity"/>
</design>
