"""Virtual labs, and whole campaigns played against them."""
