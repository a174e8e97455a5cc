croplet_sources(BASELINE glimpse.c jpeg.c limits.c lrn.c random_window.c resize.c table.c tile.c)
