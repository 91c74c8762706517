<?xml version="1.0" encoding="UTF-8"?>
<design name="Electrosynthesis">
  <condition name="Cell">
    <element name="Current" min="15" max="30" step="0.1"/>
    <element name="F/mol" min="2" max="20" step="0.1"/>
    <choice name="Electrode">
      <option name="G/G"/>
      <option name="GC/GC"/>
      <option name="RVC/G"/>
      <option name="RVC/RVC"/>
    </choice>
  </condition>
  <condition name="Electrolyte">
    <choice name="Salt">
      <option name="TBA"/>
      <option name="TMA"/>
    </choice>
    <choice name="Solvent">
      <option name="MeOH"/>
      <option name="EtOH"/>
      <option name="ACN"/>
    </choice>
    <element name="PivOH eq." min="0" max="10" step="0.1"/>
    <choice name="Base">
      <option name="PivONa"/>
      <option name="DIPEA"/>
      <option name="DIPA"/>
      <option name="TMAOH"/>
    </choice>
    <element name="Base eq." min="0" max="10" step="0.1"/>
  </condition>
  <covariate name="Substrate number"/>
  <response name="Yield" unit="%" min="0" max="100"/>
  <objective goal="maximize" formula="Yield"/>
</design>
