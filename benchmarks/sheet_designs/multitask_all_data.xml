<?xml version="1.0" encoding="UTF-8"?>
<design name="Coupling in flow">
  <condition name="Reaction">
    <choice name="Solvent">
      <option name="Toluene"/>
      <option name="DMA"/>
      <option name="MeCN"/>
      <option name="DMSO"/>
      <option name="NMP"/>
    </choice>
    <choice name="Ligand">
      <option name="JohnPhos"/>
      <option name="SPhos"/>
      <option name="XPhos"/>
      <option name="DPEPhos"/>
    </choice>
    <element name="ResT" min="5" max="60" step="1" unit="min"/>
    <element name="Temp" min="50" max="150" step="1" unit="°C"/>
    <element name="Mol%" min="1" max="10" step="1"/>
  </condition>
  <response name="Yield" unit="%" min="0" max="100"/>
  <objective goal="maximize" formula="Yield"/>
</design>
