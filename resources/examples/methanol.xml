<?xml version="1.0" encoding="UTF-8"?>
<design name="Methanol from CO2">
  <!-- Prices are for a gram, or for a mL of a stock solution. They are round figures: put in your own. -->
  <compound name="Catalyst" unit="wt%">
    <element name="Cu" min="3" max="13" step="0.5">
      <precursor formula="Cu(NO3)2·3H2O" purity="99" price="0.12"/>
    </element>
    <element name="ZnO" min="1" max="7" step="0.5">
      <precursor formula="Zn(NO3)2·6H2O" purity="98" price="0.08"/>
    </element>
    <section name="Promoters" max="4" select="2">
      <element name="Zr" min="0.5" max="3" step="0.25">
        <precursor formula="ZrO(NO3)2" molarity="2" price="0.3"/>
      </element>
      <element name="Ga" min="0.5" max="3" step="0.25">
        <precursor formula="Ga(NO3)3" molarity="1.5" price="3"/>
      </element>
      <element name="Ce" min="0.5" max="3" step="0.25">
        <precursor formula="Ce(NO3)3·6H2O" molarity="1.5" price="0.3"/>
      </element>
      <element name="Mg" min="0.25" max="1.5" step="0.25">
        <precursor formula="Mg(NO3)2·6H2O" molarity="3" price="0.08"/>
      </element>
      <element name="Pd" min="0.1" max="0.5" step="0.1">
        <precursor formula="Pd(NO3)2" molarity="0.5" price="9"/>
      </element>
    </section>
    <element name="Al2O3" balance="true" price="0.15" pore-volume="1.1"/>
  </compound>
  <condition name="Preparation">
    <element name="Calcination" min="300" max="500" step="50" unit="°C"/>
  </condition>
  <condition name="Test" stage="test">
    <element name="Temperature" levels="220 240 260" unit="°C" reactor="each"/>
  </condition>
  <reactor channels="16" block="4"/>
  <response name="Conversion" unit="%" min="0" max="100"/>
  <response name="Selectivity" unit="%" min="0" max="100"/>
  <objective name="Methanol yield" goal="maximize" formula="Conversion * Selectivity / 100"/>
  <limit response="Cost" max="1"/>
</design>
