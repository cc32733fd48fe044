from tests.shared import census, needs_shared

pytestmark = needs_shared


def test_the_id_of_a_widget_saved_before_5_6_selects_it_in_the_graph_palette(corpus_session):
    session = corpus_session("DungeonGeneratorDemo")
    tried = 0
    for row in census():
        if "DungeonGeneratorDemo/Content" in row["path"] and row["class"] == "WidgetBlueprint":
            asset = "/Game/" + row["path"].partition("/Content/")[2].removesuffix(".uasset")
            buttons = session.query(
                session.target("widget", asset=asset), "widgets", 'where type = "/Script/UMG.Button"'
            )
            for button in (each for each in buttons.values.values() if isinstance(each, dict) and "id" in each):
                graph = session.target("graph", asset=asset, name="EventGraph")
                found = session.query(graph, 'palette entries "OnPressed"', f"where widget = @{button['id']}")
                assert any(entry["palette"].endswith(".OnPressed") for entry in found.values.values())
                tried += 1
                break
    assert tried
