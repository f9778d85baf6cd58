"""The finding types that a new project starts with."""

from endoloop.core.projects.tables import FindingKind

# The classes of Kvasir-Capsule (Smedsrud et al. 2021).
KVASIR_CAPSULE: dict[FindingKind, list[str]] = {
    "lesion": [
        "Angiectasia",
        "Blood - fresh",
        "Blood - hematin",
        "Erosion",
        "Erythema",
        "Foreign body",
        "Lymphangiectasia",
        "Polyp",
        "Ulcer",
    ],
    "landmark": ["Ampulla of Vater", "Ileocecal valve", "Pylorus"],
    "normal": ["Normal clean mucosa"],
    "not_assessable": ["Reduced mucosal view"],
}
