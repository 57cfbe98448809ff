import dagster as dg

from scrape_assets.orchestration.definitions import defs


def test_the_graph():
    dg.Definitions.validate_loadable(defs)
    graph = {
        spec.key.to_user_string(): sorted(dep.asset_key.to_user_string() for dep in spec.deps)
        for spec in defs.resolve_all_asset_specs()
        if spec.group_name == "leads"
    }
    assert graph == {
        "raw_listings": [],
        "contact_pages": ["raw_listings"],
        "extracted_emails": ["contact_pages", "raw_listings"],
        "extracted_phones": ["contact_pages", "raw_listings"],
        "validated_leads": [
            "contact_pages",
            "extracted_emails",
            "extracted_phones",
            "raw_listings",
        ],
        "deduplicated_leads": ["validated_leads"],
        "lead_exports": ["deduplicated_leads"],
    }
