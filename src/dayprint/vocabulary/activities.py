"""The 21 activities of daily living of Cartas et al., and how each looks from the chest."""

ACTIVITIES: dict[str, tuple[str, ...]] = {
    "public transport": ("riding inside a bus", "passengers inside a train or metro carriage"),
    "driving": ("driving a car, hands on the steering wheel", "a car dashboard and the road"),
    "walking outdoor": (
        "walking along a city street",
        "walking on a path outdoors",
        "buildings and sky seen from the pavement",
    ),
    "walking indoor": ("walking down a corridor", "a staircase or hall inside a building"),
    "biking": ("riding a bicycle, hands on the handlebars",),
    "drinking together": ("friends having drinks at a table", "having coffee with someone"),
    "drinking/eating alone": ("my plate of food on the table", "my hand holding a cup"),
    "eating together": ("people eating a meal together at a table",),
    "socializing": ("a group of friends chatting at a party", "friends hanging out together"),
    "attending a seminar": ("a lecture with slides, seen from the audience",),
    "meeting": ("colleagues around a table in a work meeting",),
    "reading": ("my hands holding an open book", "reading a newspaper or a printed page"),
    "TV": ("watching television in a living room",),
    "cleaning and chores": ("washing dishes in the sink", "doing laundry or cleaning the house"),
    "working": ("working at a desk with a computer screen", "my hands typing on a laptop"),
    "cooking": ("cooking in a pan on the stove", "preparing food on a kitchen counter"),
    "shopping": ("shelves of products in a shop", "paying at a shop counter"),
    "talking": ("a person talking to me face to face",),
    "resting": ("lying on a sofa or bed, resting", "the ceiling of a room, seen lying down"),
    "mobile": ("my hand holding a smartphone",),
    "plane": ("sitting in an airplane cabin",),
}
