"""What a worn camera sees: of each activity, of each place, of people, and of nothing much.

A label's looks are alternatives, and a photo need only resemble one. They are embedded by
`python -m tools.measure_model prompts`, which must follow any change here.
"""

OTHER = "other"


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(look.split()) for look in text.split(";"))


_ACTIVITIES = {
    "public transport": """
        the inside of a city bus; passengers sitting in a metro carriage; rows of seats on a train;
        the back of the seat in front on a coach; handrails and poles inside a tram;
        the view out of a train window; people standing in a crowded subway train;
        the doors of a metro train from inside; a table and seats in a railway carriage;
        waiting on a station platform; the ceiling and luggage racks of a train;
        a passenger sitting opposite on a train; the route map above a subway door;
        a bus driver's cab seen from the seats
    """,
    "driving": """
        hands on the steering wheel of a car; a car dashboard and the road ahead;
        traffic seen through a car windscreen; a rear-view mirror and sun visor inside a car;
        the sky seen through a car windscreen; the top of a steering wheel and the windscreen;
        the view from the passenger seat of a car; a car side window and wing mirror from inside;
        driving a car at night; the roof lining and windscreen of a car from the driver's seat;
        a speedometer behind a steering wheel; a driver seen from the next seat;
        car headrests seen from the back seat; a motorway seen over the dashboard
    """,
    "walking outdoor": """
        walking along a city street; a pavement with parked cars; pedestrians on a sidewalk;
        buildings seen from the street below; crossing the road at a crosswalk;
        a footpath between trees; shop fronts along a street; walking across a car park;
        a street at night; street trees, lamp posts and rooftops;
        walking behind someone in the street; a pedestrian square; a suburban road with houses;
        hiking on a country trail
    """,
    "walking indoor": """
        walking down a corridor; going up a staircase; a hallway with doors; the inside of a lift;
        the lobby of a building; opening a door; riding an escalator;
        people walking through a large hall; an underground passage in a station;
        the glass entrance doors of a building; an office corridor with ceiling lights;
        going down the stairs; a door handle and a door frame; walking through an airport terminal
    """,
    "biking": """
        hands on the handlebars of a bicycle; bicycle handlebars and the road ahead;
        riding a bike in a cycle lane; the front wheel of a bicycle from the saddle;
        handlebars with a bell and brake levers; riding a mountain bike on a trail;
        a bicycle basket and handlebars; cycling behind another cyclist;
        the handlebars and mirrors of a scooter; riding a bicycle at night;
        gloved hands gripping handlebars; a bike computer on handlebars;
        unlocking a bicycle at a rack; handlebars above a passing road
    """,
    "drinking together": """
        cups of coffee on a cafe table; glasses of beer on a table; a hand holding a cup;
        a person across the table with a drink; friends having drinks at a bar;
        a teapot and teacups on a table; glasses of wine on a table;
        a glass and a bottle close up on a table; having coffee with someone;
        people sitting with drinks on a cafe terrace; a coffee cup and saucer close up;
        a paper cup with a lid; someone's hands around a mug across the table;
        pouring a drink into a glass
    """,
    "eating together": """
        a plate of food on the table in front of me; hands holding a knife and fork over a plate;
        people eating a meal at a table; a person eating across the table;
        a hand holding a sandwich; a bowl of food and a spoon; a lunch tray in a canteen;
        a dinner table with dishes and glasses; empty plates and napkins after a meal;
        eating takeaway food from a box; a hand holding a bowl while eating;
        serving dishes on a dining table; a meal on a table in front of the television;
        a slice of pizza or a burger in my hand
    """,
    "socializing": """
        a group of friends chatting at a party; friends sitting together on sofas;
        people standing in a circle and chatting; a family gathering in a living room;
        guests mingling at a reception; friends laughing together; friends playing a board game;
        a group of friends sitting together outdoors; people dancing at a party;
        playing with children; a crowd of people at a bar; friends posing together;
        a birthday celebration; friends at a barbecue
    """,
    "attending a seminar": """
        a lecture with slides, seen from the audience; a speaker beside a projector screen;
        the backs of heads in a lecture hall; a teacher at a blackboard;
        a presentation slide projected on a wall; rows of students in a classroom;
        a speaker at a lectern on a stage; a conference talk in a dark room;
        taking notes during a lecture; a panel of speakers in front of an audience;
        a tiered lecture theatre; a lecturer in front of a class;
        a whiteboard at the front of a classroom; an audience seated in rows
    """,
    "meeting": """
        colleagues around a table in a work meeting; people with laptops in a meeting room;
        a colleague explaining at a whiteboard; a conference table with papers and people;
        a colleague across a desk with documents; a team discussion in an office;
        a boardroom with people and a wall screen; people taking notes around a table;
        two colleagues discussing work at a table; a business meeting;
        coworkers sitting around a desk; a manager at a desk facing me;
        a small group looking at a shared screen; colleagues seated in a conference room
    """,
    "reading": """
        hands holding an open book; reading a newspaper; a printed page of text close up;
        an open magazine; hands holding a printed document; reading on an e-reader;
        an open textbook on a table; reading a book in bed; a hand turning the page of a book;
        reading a leaflet; a paperback on my lap; a scientific paper in my hands; reading a letter;
        a newspaper spread on a table
    """,
    "TV": """
        watching television in a living room; a television showing a programme;
        a television screen glowing in a dark room; a football match on a television;
        feet up on the sofa in front of the television; a remote control pointed at a television;
        a film playing on a television; the news on a television on a stand;
        playing a video game on a television; a television on the wall, switched on;
        a flat-screen television across the room; a cartoon on a television;
        a talk show on a television; a game controller in front of a television
    """,
    "cleaning and chores": """
        washing dishes in the sink; a kitchen sink with a running tap; loading a dishwasher;
        putting laundry in a washing machine; vacuuming the floor; mopping or sweeping the floor;
        folding clothes; ironing a shirt; wiping a surface with a cloth; hanging out the washing;
        making the bed; taking out a rubbish bag; a drying rack with dishes;
        tidying things into a cupboard
    """,
    "working": """
        a desk with a computer monitor and keyboard; hands typing on a laptop;
        a computer screen with documents; a computer screen with code;
        two monitors on an office desk; a hand on a computer mouse;
        the top of a computer monitor and the office ceiling; a laptop screen close up;
        writing in a notebook at a desk; a cluttered desk with papers and a computer;
        a web browser on a monitor; a spreadsheet or email on a screen; an open laptop on a table;
        the edge of a monitor on an office desk
    """,
    "cooking": """
        cooking in a pan on the stove; chopping vegetables on a board;
        ingredients on a kitchen counter; stirring a pot; looking into an open fridge;
        hands preparing food in a kitchen; putting a dish in the oven;
        a kettle and a microwave on a worktop; kitchen cupboards and a cooker hood;
        mixing ingredients in a bowl; peeling or slicing food with a knife; a frying pan on a hob;
        opening a packet of food in the kitchen; using a coffee machine in a kitchen
    """,
    "shopping": """
        shelves of products in a shop; a supermarket aisle; pushing a shopping trolley;
        paying at a shop counter; racks of clothes in a store; a hand holding a product in a shop;
        fruit and vegetables on sale; signs and lights above the shelves of a store;
        goods on display with price tags; a supermarket checkout; a market stall;
        refrigerated shelves in a grocery store; walking through a shopping centre;
        a wide aisle in a department store
    """,
    "talking": """
        a person talking to me face to face; a man standing in front of me, talking;
        a woman standing in front of me, talking; a person gesturing in conversation;
        a person sitting next to me, chatting; two people in conversation with me;
        a face close up, seen from below; a colleague chatting in an office;
        chatting with someone in the street; chatting with someone at home;
        a person leaning towards me, listening; a smiling person looking at me;
        a person talking in a doorway; the head and shoulders of someone beside me
    """,
    "resting": """
        my legs stretched out on a sofa; lying in bed under a duvet; my feet up on a coffee table;
        pillows and a blanket; a quiet living room seen from the sofa; a bedroom seen from the bed;
        my legs on the grass, lying in a park; my knees, sitting on a bench;
        relaxing on a sun lounger; a pet lying on my lap; an armchair and cushions;
        my socks at the end of a bed; a dim bedroom with a bedside lamp; dozing in an armchair
    """,
    "mobile": """
        my hand holding a smartphone; a phone screen close up; texting on a phone with both thumbs;
        scrolling on a mobile phone; hands holding a tablet; a phone glowing in the dark;
        a finger tapping a touchscreen phone; a chat app on a phone in my hand;
        the back of my hand and a phone; looking at a map on a phone; a phone held above my lap;
        a social media feed on a phone; taking a picture with a phone;
        a phone in my hand over a table
    """,
    "plane": """
        sitting in an airplane cabin; an airplane seat back with a tray table;
        the wing seen from an airplane window; overhead lockers in an airplane;
        the aisle of an airplane with passengers; a flight attendant with a trolley;
        an in-flight entertainment screen; an airline meal on a tray table;
        a safety card on an airplane seat; the oval window of an airplane;
        reading lights and air vents above an airplane seat; rows of airplane seats and headrests;
        clouds seen from an airplane window; boarding an airplane
    """,
    OTHER: """
        exercising on gym machines; brushing teeth at a bathroom sink; playing a guitar;
        playing the piano; playing a ball game on a court; swimming in a pool; digging in a garden;
        repairing something with tools; a toilet; a band playing on a stage; running on a treadmill;
        drying hair in a mirror; painting a picture; a doctor's examination
    """,
}
ACTIVITY_LOOKS = {activity: _listed(text) for activity, text in _ACTIVITIES.items()}
"""A meal's looks are listed under `together`, whether or not anyone else is there."""

_PLACES = {
    ("indoor", "hall or corridor"): """
        a corridor in a public building; a stairwell; the doors of a lift; an entrance hall;
        a long hallway with ceiling lights; a reception desk in a lobby
    """,
    ("indoor", "home"): """
        a living room in a flat; a kitchen at home; a bedroom; a dining table at home;
        a sofa, a lamp and curtains; a kitchen sink and worktop; a bathroom at home;
        the hallway of an apartment; shelves and pictures in a family home; a television at home
    """,
    ("indoor", "office"): """
        an open-plan office; an office desk with computers; a meeting room with a whiteboard;
        people working in an office; an office with ceiling tiles and strip lights;
        a computer monitor in an office; office shelves with binders
    """,
    ("indoor", "restaurant or bar"): """
        the inside of a cafe; a table in a restaurant; a bar counter with bottles; a canteen;
        customers at tables in a coffee shop; a dim pub; a menu board above a food counter;
        lamps and decorated walls in a restaurant; cups and glasses on a cafe table
    """,
    ("indoor", "school or cultural venue"): """
        a lecture hall; a classroom with desks; bookshelves in a library; exhibits in a museum;
        paintings in a gallery; the inside of a church; a theatre auditorium
    """,
    ("indoor", "shop"): """
        the inside of a supermarket; the inside of a clothes shop; a shopping centre;
        shelves of goods in a small shop; the ceiling and signs of a large store;
        a shop counter with a till; products on display in a store
    """,
    ("indoor", "sport or leisure venue"): """
        a gym with exercise machines; a sports hall; an indoor swimming pool; a changing room
    """,
    ("indoor", "transport"): """
        the inside of a car; a car windscreen from inside; a steering wheel and dashboard;
        the inside of a bus; the inside of a train; a metro station; an airplane cabin;
        an airport terminal; a street seen through a car window
    """,
    ("indoor", "workplace"): """
        a laboratory bench; a workshop with tools; a factory floor; a hospital ward; a warehouse;
        an underground car park
    """,
    ("outdoor", "garden or farm"): """
        the back garden of a house; a patio with garden furniture; a balcony with plants; a farmyard
    """,
    ("outdoor", "industrial site"): "a building site with cranes; an industrial yard",
    ("outdoor", "landmark"): "a historic monument; the front of a cathedral; an old castle",
    ("outdoor", "nature"): """
        a trail in a forest; open countryside; a beach and the sea; mountains; a river bank;
        trees and grass in a park
    """,
    ("outdoor", "park or sports ground"): """
        a lawn with benches in a city park; a sports field; a playground; a tennis court
    """,
    ("outdoor", "restaurant or bar"): """
        tables and parasols on a cafe terrace; drinks on an outdoor cafe table;
        people eating outside a restaurant
    """,
    ("outdoor", "road or station"): """
        a main road with traffic; a car park; a bus stop; a petrol station; an open-air platform
    """,
    ("outdoor", "town"): """
        a city street; apartment buildings seen from below; a town square; a narrow street;
        a pavement with trees and parked cars; a suburban street with houses;
        a street with shops and people; a university campus; a city street at night
    """,
}
PLACE_LOOKS = {place: _listed(text) for place, text in _PLACES.items()}
"""By setting and place. The names of a place's scenes are further looks of it."""

# "A blur" and "a glare" are left out: they resemble every photo that a worn camera takes.
EMPTY_LOOKS = _listed("""
    a ceiling; a ceiling with a lamp; a ceiling with fluorescent lights; a bare wall;
    the corner of a ceiling and a wall; a bare floor; the edge of a table, close up;
    an empty blue sky; a cloudy sky; the sun glaring in the sky; branches against the sky;
    bare asphalt; darkness; a piece of cloth; a fingertip; a sleeve close up; strands of hair;
    a bare arm
""")
"""Views that say nothing of the activity or the place."""

PERSON_LOOKS = {
    "near": _listed("""
        a person sitting across the table; a man facing me, close by; a woman facing me, close by;
        the torso and arms of a person sitting opposite; a person sitting next to me;
        friends sitting around my table; a person with a blurred face sitting opposite me;
        a person standing right in front of me
    """),
    "not near": _listed("""
        my own hands; my own hands holding something; an empty room; an empty chair across a table;
        a table with nobody at it; strangers in the distance; a person on a television screen;
        food and drink on a table, close up; a computer screen; an empty street; a ceiling; the sky
    """),
}
"""Whether somebody is right beside the wearer, with or without a face in view."""

_LISTS = (*ACTIVITY_LOOKS.values(), *PLACE_LOOKS.values(), *PERSON_LOOKS.values(), EMPTY_LOOKS)
LOOKS = tuple(sorted({look for looks in _LISTS for look in looks}))
