"""Phases that a new project can start from."""

from endoloop.core.projects.schemas import NewPhase

# The phases are those of Cholec80 (Twinanda et al. 2016); the definitions are a starting point.
CHOLEC80 = [
    NewPhase(name=name, key=str(number), definition=definition)
    for number, (name, definition) in enumerate(
        [
            ("Preparation", "Starts with the first view inside the abdomen."),
            ("Calot triangle dissection", "Starts when the dissecting instrument first appears."),
            ("Clipping cutting", "Starts when the clip applier first appears."),
            (
                "Gallbladder dissection",
                "Starts when the hook returns after duct and artery are cut.",
            ),
            ("Gallbladder packaging", "Starts when the specimen bag first appears."),
            (
                "Cleaning coagulation",
                "Starts when irrigation or coagulation of the liver bed begins.",
            ),
            ("Gallbladder retraction", "Starts when the bag is grasped to be drawn out."),
        ],
        start=1,
    )
]
