"""Whole campaigns on real tables and made-up labs, played by SoftCombi and by other tools."""
