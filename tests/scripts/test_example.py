from support.user import BIN, ROOT


def test_the_example_tells_the_whole_story_and_the_readme_quotes_it(user):
    shown = user.run(ROOT / "examples/shop/demo.sh", BIN).stdout
    assert '"no, always use pnpm here, never npm"' in shown
    assert "check: A hook denies `git push --force`" in shown
    assert "commit-push-open-pull-request, in 3 conversations" in shown
    assert "claude --resume 06905269" in shown
    assert "Blocked as a duplicate" in shown and "Kafka" not in shown
    quoted = (ROOT / "README.md").read_text().partition("```console\n")[2].partition("```")[0]
    assert quoted and quoted in shown


def test_the_blog_example_goes_from_a_blocked_idea_to_a_draft(user):
    shown = user.run(ROOT / "examples/blog/demo.sh", BIN).stdout
    assert "cloud-bill §3.3" in shown and "1514 views" in shown
    assert "Wrote _drafts/double-charges.md.\nClosed the idea" in shown
