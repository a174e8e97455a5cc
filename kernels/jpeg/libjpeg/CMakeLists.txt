croplet_sources(BASELINE feed.c libjpeg.c)
