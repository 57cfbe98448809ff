from scrape_assets.pipeline.recipes.files import shipped_files


def create(api, *sources):
    return api.post("/campaigns", json={"name": "own", "sources": sources})


def test_a_shipped_recipe_makes_a_campaign_of_its_kind(api):
    recipes = {each["name"]: each for each in api.get("/recipes").json()}
    assert recipes["schema-org-directory"]["base_url"] is None
    assert "under Site" in create(api, {"recipe": "schema-org-directory"}).json()["detail"]
    both = create(api, {"recipe": "n8n-templates"}, {"recipe": "darwin-products"})
    assert "only source" in both.json()["detail"]
    assert create(api, {"recipe": "n8n-templates", "limit": 5}).json()["kind"] == "catalogue"
    assert api.get("/campaigns/own/catalogue").json()["item_count"] == 0


def test_a_recipe_file_may_only_stay(api, service, tmp_path):
    text = shipped_files()["darwin-products"].read_text()
    (path := tmp_path / "own.yaml").write_text(text)
    upload = api.post("/uploads", files={"file": ("own.yaml", text)}).json()["file"]
    for recipe in (str(path), "own.yaml", "../recipes/n8n-templates", upload):
        assert "must be a shipped recipe" in create(api, {"recipe": recipe}).json()["detail"]

    (service.home.folder("campaigns") / "own.yaml").write_text(f"sources: [{{recipe: {path}}}]")
    config = api.get("/campaigns/own").json()["config"]
    config["sources"][0]["limit"] = 3
    assert api.put("/campaigns/own", json=config).json()["kind"] == "catalogue"
    path.unlink()
    assert api.get("/campaigns").status_code == 200
