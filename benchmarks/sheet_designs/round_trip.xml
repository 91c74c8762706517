<?xml version="1.0" encoding="UTF-8"?>
<!-- Names and numbers that a spreadsheet program is apt to change. -->
<design name="Round trip">
  <compound name="Catalyst" unit="wt%">
    <element name="Co" min="1" max="15" step="0.5"/>
    <element name="Pt" min="0" max="1" step="0.005"/>
    <element name="Al2O3" min="80" max="100" balance="true"/>
  </compound>
  <condition name="Reactor">
    <element name="Temperature" min="200" max="400" step="25" unit="°C"/>
    <choice name="Feed">
      <option name="=CH2 feed"/>
      <option name="None"/>
      <option name="NA"/>
      <option name="1,4-Dioxane"/>
      <option name="007"/>
      <option name="Öl"/>
    </choice>
  </condition>
  <covariate name="Channel"/>
  <response name="Yield" unit="%" min="0" max="100"/>
  <response name="Rate" unit="mmol/h"/>
  <objective goal="maximize" formula="Yield"/>
</design>
