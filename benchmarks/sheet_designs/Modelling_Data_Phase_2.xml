<?xml version="1.0" encoding="UTF-8"?>
<design name="Higher alcohols over FeCoCuZr">
  <compound name="Catalyst" total="1" unit="mol/mol">
    <element name="Zr" min="0.05" max="0.85" step="0.01"/>
    <element name="Cu" min="0.05" max="0.85" step="0.01"/>
    <element name="Co" min="0.05" max="0.85" step="0.01"/>
    <element name="Fe" min="0.05" max="0.85" step="0.01"/>
  </compound>
  <condition name="Reactor" stage="test">
    <element name="T" min="240" max="320" step="1" unit="°C"/>
    <element name="H2:CO" min="1" max="3.2" step="0.05"/>
    <element name="GHSV" min="10000" max="90000" step="500"/>
  </condition>
  <response name="STY" min="0"/>
  <response name="SHA" min="0" max="1"/>
  <response name="XCO" min="0" max="1"/>
  <objective goal="maximize" formula="STY"/>
</design>
