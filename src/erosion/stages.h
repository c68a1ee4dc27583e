/* How a landmass is solved: its stages, in order, and the parameters that they read.
 * docs/solver.md explains them, and how to add one. */
#ifndef FFL_EROSION_STAGES_H
#define FFL_EROSION_STAGES_H

/* The list is run once for each level, from the layout's down to the one that was asked for. A row
 * names an ffl_stage, and when it runs: at EVERY_LEVEL, at the LAST_LEVEL, or only at the SOLVE_LEVEL.
 */
#define FFL_STAGES(STAGE)                                                                              \
    STAGE(ffl_lay_trunks, EVERY_LEVEL)        /* continents/trunks.c: rivers from above */             \
    STAGE(ffl_lay_ground, EVERY_LEVEL)        /* ground.c: the coast, the outlets and the uplift */    \
    STAGE(ffl_claim_shallows, LAST_LEVEL)     /* waves/coast.c: the sea in which sand may be laid */   \
    STAGE(ffl_fill_pockets, EVERY_LEVEL)      /* ground.c: sea that is cut off becomes land */         \
    STAGE(ffl_spread_lowland, EVERY_LEVEL)    /* lowland.c: plains, where the uplift is least */       \
    STAGE(ffl_lift_plains, EVERY_LEVEL)       /* continents/plains.c: their hills */                   \
    STAGE(ffl_hold_back_lift, EVERY_LEVEL)    /* canyons.c: young land is first worn low */            \
    STAGE(ffl_lay_rock, EVERY_LEVEL)          /* rock.c: folds and faults */                           \
    STAGE(ffl_vary_hills, EVERY_LEVEL)        /* hills.c */                                            \
    STAGE(ffl_lay_ice, EVERY_LEVEL)           /* ice.c: where glaciers will flatten the valleys */     \
    STAGE(ffl_guess_steepness, EVERY_LEVEL)   /* ground.c: from the uplift and the rock */             \
    STAGE(ffl_apply_gains, EVERY_LEVEL)       /* gain.c: what coarser levels found wrong with that */  \
    STAGE(ffl_inherit_heights, EVERY_LEVEL)   /* ground.c: from the level above */                     \
    STAGE(ffl_mark_grain, EVERY_LEVEL)        /* rock.c */                                             \
    STAGE(ffl_flood_hollows, EVERY_LEVEL)     /* flood.c: from here on, all land drains */             \
    STAGE(ffl_cut_to_balance, EVERY_LEVEL)    /* balance.c: rivers cut the valleys */                  \
    STAGE(ffl_redraw_outlines, EVERY_LEVEL)   /* carve/outlines.c: carved land runs these instead */   \
    STAGE(ffl_start_from_source, EVERY_LEVEL) /* carve/start.c */                                      \
    STAGE(ffl_breach_hollows, EVERY_LEVEL) /* carve/breach.c: all land drains, or is under a lake */   \
    STAGE(ffl_carve_valleys, EVERY_LEVEL)  /* carve/valleys.c */                                       \
    STAGE(ffl_spread_fans, LAST_LEVEL)     /* carve/fans.c */                                          \
    STAGE(ffl_empty_hollows, EVERY_LEVEL)  /* carve/breach.c */                                        \
    STAGE(ffl_cut_dales, LAST_LEVEL)       /* dales.c: bends the valleys of hills, and deepens them */ \
    STAGE(ffl_silt_valleys, LAST_LEVEL)    /* silt.c */                                                \
    STAGE(ffl_cut_upland, LAST_LEVEL)      /* upland.c: canyons */                                     \
    STAGE(ffl_step_walls, LAST_LEVEL)      /* canyons.c: cliffs and benches */                         \
    STAGE(ffl_settle_walls, LAST_LEVEL)    /* upland.c */                                              \
    STAGE(ffl_round_hills, LAST_LEVEL)     /* soil.c */                                                \
    STAGE(ffl_build_volcanoes, LAST_LEVEL) /* volcanoes/: cones, shields and their lava */             \
    STAGE(ffl_grind_troughs, LAST_LEVEL)   /* ice.c */                                                 \
    STAGE(ffl_widen_floors, LAST_LEVEL)    /* floors.c: flood plains and terraces */                   \
    STAGE(ffl_build_fans, LAST_LEVEL)      /* fans.c */                                                \
    STAGE(ffl_work_coast, LAST_LEVEL)      /* waves/coast.c: cliffs, bays, beaches and spits */        \
    STAGE(ffl_melt_ice, LAST_LEVEL)        /* ice.c: leaves the hollows of its lakes */                \
    STAGE(ffl_sink_calderas, LAST_LEVEL)   /* volcanoes/build.c: the hollows of their lakes */         \
    STAGE(ffl_lay_piedmonts, LAST_LEVEL)   /* continents/piedmonts.c: gravel aprons in deserts */      \
    STAGE(ffl_scoop_hollows, LAST_LEVEL)   /* lakes.c */                                               \
    STAGE(ffl_flood_lakes, LAST_LEVEL)     /* lakes.c: every hollow becomes a lake or a plain */       \
    STAGE(ffl_claim_ground, LAST_LEVEL)    /* continents/claims.c */                                   \
    STAGE(ffl_settle_water, LAST_LEVEL)    /* lakes.c: the final catchments */                         \
    STAGE(ffl_swallow_streams, LAST_LEVEL) /* karst/limestone.c */                                     \
    STAGE(ffl_join_trunks, LAST_LEVEL)     /* continents/claims.c */                                   \
    STAGE(ffl_note_catchments, LAST_LEVEL) /* continents/claims.c: for the next tier */                \
    STAGE(ffl_gather_runoff, LAST_LEVEL)   /* continents/runoff.c: deserts shed little water */        \
    STAGE(ffl_flood_pools, LAST_LEVEL)     /* continents/pools.c : lakes on trunks */                  \
    STAGE(ffl_trace_rivers, SOLVE_LEVEL)   /* rivers.c */                                              \
    STAGE(ffl_meet_inland_seas, SOLVE_LEVEL) /* continents/claims.c */                                 \
    STAGE(ffl_shift_rivers, SOLVE_LEVEL)     /* meanders/: loops and oxbow lakes */                    \
    STAGE(ffl_hold_rivers, SOLVE_LEVEL)      /* carve/rivers.c: keeps their bends within the bound */  \
    STAGE(ffl_claim_rivers, SOLVE_LEVEL)     /* continents/claims.c */                                 \
    STAGE(ffl_restore_beds, LAST_LEVEL)      /* lakes.c */                                             \
    STAGE(ffl_widen_lakes, LAST_LEVEL)       /* lakes.c */                                             \
    STAGE(ffl_widen_pools, LAST_LEVEL)       /* continents/pools.c  */                                 \
    STAGE(ffl_open_craters, LAST_LEVEL)      /* volcanoes/build.c: dry sinks */                        \
    STAGE(ffl_soak_rain, LAST_LEVEL)         /* soaks.c: rubble and gravel get few gullies */          \
    STAGE(ffl_find_tower_room, LAST_LEVEL)   /* karst/limestone.c */                                   \
    STAGE(ffl_give_way, LAST_LEVEL)          /* continents/claims.c */                                 \
    STAGE(ffl_sweep_sand, LAST_LEVEL)        /* continents/sand.c: keeps dunes off the water */        \
    STAGE(ffl_deepen_sea, LAST_LEVEL)        /* map.c */

/* Each row is a parameter of `landmasses` and `erode`, and a float in ffl_land_settings: its name,
 * unit, default, range and help. Saved recipes keep their ground, so a new one's default changes
 * nothing. */
#define FFL_LAND_PARAMS(PARAM)                                                                         \
    PARAM(ruggedness, "", 0.5, 0, 1, "From smooth hills to steep, broken rock")                        \
    PARAM(rivers, "", 0.5, 0, 1, "How dense the rivers are; 0 for only the outflows of lakes")         \
    PARAM(lakes, "", 0.4, 0, 1, "How many lakes, and how large")                                       \
    PARAM(cliffs, "", 0.5, 0, 1, "How much of the coast is cut back into beaches and cliffs")          \
    PARAM(lowland, "", 0, 0, 1, "The share of the land that is made plains and low hills")             \
    PARAM(strike, "degrees", 40, 0, 180, "The way that folds and faults run: 0 is north and 90 east")  \
    PARAM(fold_width, "m", 7000, 200, 100000,                                                          \
          "From one fold to the next; faults are a little further apart")                              \
    PARAM(swell, "degrees", 250, 0, 360, "Where waves come from: 0 is north and 90 east")

/* These are inputs, from 0 to 1, so that any node can say where a process works. Each is an ffl_field
 * in the settings, which ffl_drive_over samples. At 0 it changes nothing. */
#define FFL_LAND_DRIVES(DRIVE)                                                                         \
    DRIVE(soil, "Rounds and smooths the slopes; at 1, only cliffs are bare rock")                      \
    DRIVE(sediment, "Flat valley floors, with terraces, fans, meanders and oxbow lakes")               \
    DRIVE(ice, "How far down glaciers came, to leave troughs, cirques, lakes and fjords")              \
    DRIVE(youth, "The share of the height that is a lifted plateau, cut by canyons")                   \
    DRIVE(beds, "Steps the walls that youth makes into cliffs and benches")                            \
    DRIVE(folds, "Long ridges of hard rock, with water gaps, between wide valleys")                    \
    DRIVE(faults, "Straight valleys, between blocks of different heights")                             \
    DRIVE(volcanoes, "How many volcanoes: cones, shields and calderas, with their lava")               \
    DRIVE(karst, "Dissolves the rock: sinkholes up to 0.3, and then towers")                           \
    DRIVE(waves, "Cuts cliffs, stacks and bays, and builds beaches and spits")

#endif
