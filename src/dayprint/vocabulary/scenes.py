"""The 365 scene names of Places365 (Zhou et al.), by setting and coarse place.

Places follow the published hierarchy, but give offices, corridors and places to eat their own
groups, since daily life turns on them.
"""

_GROUPS = {
    ("indoor", "hall or corridor"): """
        atrium/public corridor elevator/door elevator_lobby elevator_shaft entrance_hall
        escalator/indoor lobby reception staircase waiting_room
    """,
    ("indoor", "home"): """
        alcove attic basement bathroom bedchamber bedroom bow_window/indoor childs_room closet
        dining_room dorm_room garage/indoor home_theater hotel_room kitchen living_room nursery
        nursing_home pantry playroom recreation_room shower television_room utility_room wet_bar
        youth_hostel
    """,
    ("indoor", "landmark"): """
        archaelogical_excavation
    """,
    ("indoor", "nature"): """
        swimming_hole
    """,
    ("indoor", "office"): """
        computer_room conference_center conference_room home_office office office_cubicles
    """,
    ("indoor", "restaurant or bar"): """
        banquet_hall bar beer_hall cafeteria coffee_shop dining_hall fastfood_restaurant food_court
        ice_cream_parlor pizzeria pub/indoor restaurant sushi_bar
    """,
    ("indoor", "school or cultural venue"): """
        aquarium arcade archive art_gallery art_school art_studio artists_loft auditorium
        burial_chamber catacomb church/indoor classroom jail_cell kindergarden_classroom
        lecture_room legislative_chamber library/indoor movie_theater/indoor museum/indoor
        music_studio natural_history_museum orchestra_pit science_museum stage/indoor
        television_studio throne_room
    """,
    ("indoor", "shop"): """
        auto_showroom bakery/shop bank_vault bazaar/indoor beauty_salon bookstore butchers_shop
        candy_store clothing_store delicatessen department_store discotheque drugstore fabric_store
        flea_market/indoor florist_shop/indoor general_store/indoor gift_shop hardware_store
        jewelry_shop market/indoor pet_shop pharmacy repair_shop restaurant_kitchen shoe_shop
        shopping_mall/indoor supermarket ticket_booth toyshop
    """,
    ("indoor", "sport or leisure venue"): """
        amusement_arcade arena/hockey arena/performance arena/rodeo ball_pit ballroom
        basketball_court/indoor bowling_alley boxing_ring gymnasium/indoor ice_skating_rink/indoor
        jacuzzi/indoor locker_room martial_arts_gym sauna swimming_pool/indoor
    """,
    ("indoor", "transport"): """
        airplane_cabin airport_terminal berth bus_interior car_interior cockpit galley hangar/indoor
        subway_station/platform train_interior train_station/platform
    """,
    ("indoor", "workplace"): """
        assembly_line auto_factory biology_laboratory booth/indoor chemistry_lab clean_room
        dressing_room engine_room greenhouse/indoor hospital_room laundromat mezzanine
        operating_room parking_garage/indoor physics_laboratory server_room stable storage_room
        veterinarians_office
    """,
    ("outdoor", "garden or farm"): """
        balcony/exterior balcony/interior barndoor beach_house cabin/outdoor chalet cottage
        doorway/outdoor driveway farm greenhouse/outdoor house hunting_lodge/outdoor japanese_garden
        kennel/outdoor mansion manufactured_home patio roof_garden shed ski_resort zen_garden
    """,
    ("outdoor", "industrial site"): """
        construction_site excavation industrial_area junkyard landfill oilrig water_tower
    """,
    ("outdoor", "landmark"): """
        amphitheater arch army_base bazaar/outdoor castle cemetery church/outdoor courthouse
        fountain kasbah library/outdoor lighthouse mausoleum medina moat/water mosque/outdoor
        museum/outdoor oast_house pagoda palace synagogue/outdoor temple/asia tower windmill
    """,
    ("outdoor", "nature"): """
        aqueduct badlands bamboo_forest barn beach boardwalk boathouse botanical_garden butte
        canal/natural canyon cliff coast corn_field corral creek crevasse dam desert/sand
        desert/vegetation field/cultivated field/wild fishpond forest/broadleaf forest_path
        forest_road formal_garden glacier golf_course grotto hayfield highway hot_spring ice_floe
        ice_shelf iceberg igloo islet lagoon lake/natural marsh mountain mountain_path
        mountain_snowy ocean orchard park pasture picnic_area playground pond raft rainforest
        rice_paddy river rock_arch rope_bridge ruin ski_slope sky snowfield swamp topiary_garden
        tree_farm tree_house trench tundra underwater/ocean_deep valley vegetable_garden viaduct
        vineyard volcano waterfall watering_hole wave wheat_field wind_farm yard
    """,
    ("outdoor", "park or sports ground"): """
        amusement_park athletic_field/outdoor baseball_field bullring campsite carrousel
        football_field gazebo/exterior ice_skating_rink/outdoor lawn pavilion porch racecourse
        raceway sandbox soccer_field stadium/baseball stadium/football stadium/soccer stage/outdoor
        swimming_pool/outdoor volleyball_court/outdoor water_park
    """,
    ("outdoor", "restaurant or bar"): """
        beer_garden diner/outdoor restaurant_patio
    """,
    ("outdoor", "road or station"): """
        airfield boat_deck bridge bus_station/indoor canal/urban desert_road field_road
        garage/outdoor gas_station hangar/outdoor harbor heliport landing_deck loading_dock
        lock_chamber parking_garage/outdoor parking_lot pier railroad_track runway
    """,
    ("outdoor", "town"): """
        alley apartment_building/outdoor building_facade campus courtyard crosswalk downtown embassy
        fire_escape fire_station general_store/outdoor hospital hotel/outdoor inn/outdoor
        market/outdoor motel office_building phone_booth plaza promenade residential_neighborhood
        schoolhouse shopfront skyscraper slum street village
    """,
}

SETTING_OF = {scene: setting for (setting, _), names in _GROUPS.items() for scene in names.split()}
PLACE_OF = {scene: place for (_, place), names in _GROUPS.items() for scene in names.split()}
SCENES = tuple(sorted(PLACE_OF))

_EVERYDAY = """
    airplane_cabin airport_terminal alley apartment_building/outdoor bar bathroom beach bedroom
    bookstore building_facade bus_interior cafeteria campus car_interior classroom clothing_store
    coffee_shop computer_room conference_room corridor crosswalk department_store dining_room
    downtown driveway drugstore elevator/door elevator_lobby entrance_hall fastfood_restaurant
    food_court forest_path general_store/indoor gymnasium/indoor home_office house kitchen lawn
    lecture_room library/indoor living_room lobby office office_cubicles park parking_garage/indoor
    parking_lot patio plaza promenade pub/indoor residential_neighborhood restaurant
    restaurant_patio shopfront shopping_mall/indoor staircase street subway_station/platform
    supermarket television_room train_interior train_station/platform
"""
EVERYDAY_SCENES = frozenset(_EVERYDAY.split())
"""Those in which most people spend most of their time. The rest need more evidence."""
