import marimo

app = marimo.App(app_title="False alarms")


@app.cell
async def _():
    import marimo as mo
    from baserate_client import Lab

    lab = Lab(mo.query_params().get("rl"))
    loaded = await lab.load()
    return lab, loaded, mo


@app.cell
def _(loaded, mo):
    _saved, _locked = loaded["state"], loaded["locked"]
    rate = mo.ui.slider(1, 50, value=_saved.get("rate", 20), label="Faulty parts in 100", disabled=_locked)
    _options = {"It rises": "a", "It falls": "b", "It stays the same": "c"}
    _picked = next((label for label, id in _options.items() if id == _saved.get("quiz", {}).get("1")), None)
    quiz = mo.ui.radio(_options, _picked, label="As faults get rarer, what happens to precision?", disabled=_locked)
    why = mo.ui.text_area(_saved.get("decision", {}).get("why", ""), label="Would you ship it?", disabled=_locked)
    hand_in = mo.ui.run_button(label="Hand in", disabled=_locked)
    return hand_in, quiz, rate, why


@app.cell
def _(hand_in, mo, quiz, rate, why):
    _caught, _false = 0.9 * rate.value, 0.05 * (100 - rate.value)
    _story = (
        f"A test flags 90% of faulty parts and 5% of good ones. Its precision is {_caught / (_caught + _false):.0%}."
    )
    mo.vstack([rate, mo.md(_story), quiz, why, hand_in])


@app.cell
def _(lab, quiz, rate, why):
    state = {"rate": rate.value, "quiz": {"1": quiz.value}, "decision": {"why": why.value}}
    lab.save(state)
    return (state,)


@app.cell
async def _(hand_in, lab, mo, state):
    mo.stop(not hand_in.value)
    _reply = await lab.submit(state)
    mo.md("Handed in." if _reply["ok"] else _reply.get("error", "The lab is closed."))


if __name__ == "__main__":
    app.run()
