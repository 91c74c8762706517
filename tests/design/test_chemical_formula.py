import pytest

from softcombi_gui.design.chemical_formula import UnsureFormula, atoms_in, mass_of, typeset
from softcombi_gui.design.precursors import USUAL, usual_precursors

# The molar masses on suppliers' labels.
LABELS = {
    249.69: "CuSO4.5H2O|CuSO4·5H2O|CuSO4*5H2O|CuSO4 5H2O|CuSO4 · 5 H2O|CuSO₄·5H₂O|CuSO4 x 5H2O|CuSO4x5H2O|CuSO4(H2O)5",
    400.15: "Cr(NO3)3.9H2O|Cr(NO3)3•9H2O|Cr(NO3)3 . 9H2O|[Cr(H2O)6](NO3)3·3H2O",
    232.59: "Cu(NO3)2.2.5H2O|Cu(NO3)2·2.5H2O|Cu(NO3)2·2½H2O|Cu(NO3)2·5/2H2O",
    145.15: "CaSO4.0.5H2O|CaSO4·½H2O",
    224.51: "Pd(OAc)2|Pd(CH3COO)2|Pd(AcO)2|Pd(O2CCH3)2",
    199.65: "Cu(OAc)2.H2O|Cu(CH3COO)2 H2O",
    393.29: "Pt(acac)2",
    284.22: "Ti(OiPr)4|Ti(Oi-Pr)4|Ti(OPri)4|TTIP|Ti[OCH(CH3)2]4",
    327.57: "Zr(OPr)4|Zr(OnPr)4",
    246.32: "Al(OsBu)3|Al(OtBu)3",
    435.01: "Pr(NO3)3.6H2O",
    1021.44: "Pr6O11",
    172.20: "TsOH|HOTs",
    1155.56: "Pd(PPh3)4",
    1235.9: "(NH4)6Mo7O24.4H2O|AHM",
    517.90: "H2PtCl6.6H2O",
    101.96: "Al2O3|γ-Al2O3|gamma-Al2O3",
    162.34: "Ce0.8Zr0.2O2",
    258.16: "Al2O3·2SiO2·2H2O",
    2880.05: "H3PW12O40",
    290.79: "Ni(NO3)2-6H2O|Ni(NO3)2+6H2O|Ni(NO3)2·6(H2O)",
    163.00: "VOSO4",
    56.11: "KOH",
    101.10: "KNO3",
    116.98: "NH4VO3",
    61.83: "H3BO3",
    195.85: "WC",
    231.84: "WO3",
    40.10: "SiC",
    81.38: "ZnO",
    82.03: "NaOAc|CH3COONa",
    313.79: "Pt1Sn1",
    12.01: "C",
}
IN_DOUBT = (
    "P25|P90|P123|F127|CNT|CNF|USY|HY|HUSY|NaY|CeY|NH4Y|HY30|TS1|TS-1|PVP|PVP40|PVPK30|PVC|ZSM5|HZSM-5|SBA15|KIT6|CBV720"
    "|BP2000|COF5|VPO|HPW|CsPW|FeNC|CoMo|CuZnAlO|CeO|YSZ|AC|CB|N330|SSZ13|NU10|TiO2 P25|TiO2(P25)|TiO2P25|TiO2(B)|Pt/C"
    "|Al203|Ti02|Fe304|V205|Ni(N03)2|CuSO4.5H20|CO3O4|CO(NO3)2|SIO2|TIO2|NI|CU|PdCI2|AI2O3|al2o3|Fe(III)Cl3|Cu(II)(OAc)2"
    "|CuSO45H2O|Ni(NO3)26H2O|BCN|NiCN|PdC|VSB5|SiW12|H3PW|AlPO5"
    "|Pd(Ac)2|RuCl3.xH2O|RuCl3·nH2O|MoOx|Al2O3.2SiO2|AlO1.5.3H2O|Cu2+|Cu²⁺|Cu(NO3|CuNO3)2|D2O|ArOH|Charcoal|PtBu3|Cp*RuCl||()|Cu·"
)


@pytest.mark.parametrize(("mass", "spellings"), LABELS.items())
def test_a_formula_weighs_what_its_label_says(mass, spellings):
    for spelling in spellings.split("|"):
        assert mass_of(atoms_in(spelling)) == pytest.approx(mass, rel=2e-4), spelling


@pytest.mark.parametrize("text", IN_DOUBT.split("|"))
def test_what_is_in_doubt_is_refused(text):
    with pytest.raises(UnsureFormula):
        atoms_in(text)


def test_formulas_are_typeset_and_names_are_not():
    texts = ["Cr(NO3)3.9H2O", "Cu(NO3)2.2.5H2O", "γ-Al2O3", "P25", "SBA-15"]
    assert list(map(typeset, texts)) == ["Cr(NO₃)₃·9H₂O", "Cu(NO₃)₂·2.5H₂O", "γ-Al₂O₃", "P25", "SBA-15"]


def test_each_usual_salt_can_be_read_and_holds_its_element():
    for symbol, salts in USUAL.items():
        assert all(symbol in atoms_in(salt.removesuffix("·xH2O")) for salt in salts)
    assert usual_precursors("ZnO")[0] == "Zn(NO3)2·6H2O"
    assert not usual_precursors("P25")
