"""Maps from files: pictures, Watabou's dungeons, Universal VTT files and exports."""
