<?xml version="1.0" encoding="UTF-8"?>
<!-- The composition follows figure 5.3 of Valero (2010). The preparation, the rule and the reaction are additions. -->
<design name="Gold catalyst for CO oxidation in hydrogen">
  <compound name="Composition" unit="wt%">
    <element name="Au" min="40" max="100" step="0.005"/>
    <!-- One promoter at most: a base metal, or a trace of a noble one. -->
    <section name="Promoter" select="1">
      <subsection name="Base metal" select="1">
        <element name="Fe" max="40" step="0.005"/>
        <element name="Ni" max="40" step="0.005"/>
      </subsection>
      <subsection name="Noble metal" select="1">
        <element name="Rh" max="0.03" step="0.005"/>
        <element name="Pt" max="0.03" step="0.005"/>
        <element name="Pd" max="0.03" step="0.005"/>
        <element name="Ru" max="0.03" step="0.005"/>
      </subsection>
    </section>
    <section name="Alkali" select="1">
      <element name="Na" max="15" step="0.005"/>
      <element name="Li" max="15" step="0.005"/>
    </section>
    <section name="Support" select="1" select-min="1">
      <element name="CeO2" max="60" step="0.005"/>
      <element name="γ-Al2O3" max="60" step="0.005"/>
      <element name="Charcoal" max="60" step="0.005"/>
      <element name="SiO2" max="60" step="0.005"/>
      <element name="ZrO2" max="60" step="0.005"/>
      <element name="TiO2" max="60" step="0.005"/>
    </section>
  </compound>
  <condition name="Preparation">
    <choice name="Method">
      <option name="Impregnation"/>
      <option name="Co-precipitation"/>
      <option name="Deposition"/>
    </choice>
    <element name="Calcination" min="150" max="550" step="10" unit="°C"/>
  </condition>
  <forbid name="Charcoal burns">
    <present name="Charcoal"/>
    <present name="Calcination" min="360"/>
  </forbid>
  <response name="Conversion" unit="%" min="0" max="100"/>
  <response name="Selectivity" unit="%" min="0" max="100"/>
  <objective name="Yield" goal="maximize" formula="Conversion * Selectivity / 100"/>
</design>
