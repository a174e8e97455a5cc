croplet_sources(BASELINE progressive.c PER_ISA dc_scan.c first_pass.c refinement.c)
