<?xml version="1.0" encoding="UTF-8"?>
<!-- The test problem of equation 6.7 in Valero (2010). -->
<design name="Ridges">
  <compound name="Mixture" unit="%">
    <element name="X1" step="0.1"/>
    <element name="X2" step="0.1"/>
    <element name="X3" step="0.1"/>
    <element name="X4" step="0.1"/>
    <element name="X5" step="0.1"/>
  </compound>
  <response name="Activity"/>
  <objective goal="maximize" formula="Activity"/>
</design>
