<?xml version="1.0" encoding="UTF-8"?>
<design name="Syngas to oxygenates">
  <condition name="Reactor">
    <element name="x CO" min="0.1" max="0.4" step="0.05"/>
    <element name="x H2" min="0.4" max="0.8" step="0.05"/>
    <element name="Temperature" min="240" max="280" step="1" unit="°C"/>
    <element name="Vflow" min="20" max="45" step="0.1" unit="mL/min"/>
    <element name="Pressure" min="30" max="60" step="1" unit="bar"/>
  </condition>
  <covariate name="TOS" unit="h"/>
  <response name="x_r CO" unit="%" min="0" max="100"/>
  <response name="S_p Ethanol" unit="%" min="0" max="100"/>
  <response name="S_p C2_oxy" unit="%" min="0" max="100"/>
  <objective goal="maximize" formula="[x_r CO] * [S_p C2_oxy] / 100"/>
</design>
