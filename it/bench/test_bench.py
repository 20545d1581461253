"""Run with `python3 -m unittest discover -s it/bench`. These need neither Java nor a network."""

import json
import re
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import ablation
import catalog
import generation
import maven
import reading
import recorded
import releases
import scoring
import subjects
import tables
from catalog import Figures, Target
from errors import BenchError
from results import ClassResult, LibraryResult, Run, Settings
from significance import a12, wilcoxon


def scored(target: Target, percent: int) -> ClassResult:
    return ClassResult(target.project, target.name, "T", lines=[percent, 100], branches=[percent, 100])


class WithFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Releases(unittest.TestCase):
    def test_a_fix_is_found_only_by_a_difference_in_its_method_that_shows_it(self) -> None:
        fix = releases.Fix("A-1", ("Cart",), ("sum",), "was: .*Overflow", "Large sums work")
        change = {"class": "shop.Cart$Line", "method": "sum"}
        difference = {"class": "shop.Till", "method": "total", "example": "", "expression": "till.total()", "now": "1"}

        def is_found(was: str, causes: list[int]) -> bool:
            result = {"changes": [change], "differences": [{**difference, "was": was, "changes": causes}]}
            return releases.evidence(fix, result) is not None

        self.assertTrue(is_found("throws Overflow", [0]))
        self.assertFalse(is_found("throws Overflow", []))
        self.assertFalse(is_found("2", [0]))

    def test_each_pair_has_fixes_whose_patterns_compile(self) -> None:
        for pair in releases.pairs():
            self.assertTrue([re.compile(fix.shows) for fix in pair.fixes], pair.library.name)


class Reading(WithFolder):
    def test_a_test_counts_once_for_each_rule_that_it_breaks(self) -> None:
        debris, trivial = {"code": "debris", "worthless": False}, {"code": "trivial-subject", "worthless": True}
        tests = [{"violations": found} for found in ([debris, debris], [debris, trivial], [])]
        listing = self.folder / "Csv.json"
        listing.write_text(json.dumps({"rules": ["trivial-subject", "debris", "all-zeros"], "tests": tests}))

        rows = [" ".join(row.split()) for row in reading.table([listing]).splitlines()[1:]]

        self.assertEqual(rows, ["1 1 trivial-subject", "2 0 debris", "0 0 all-zeros", "2 1 any rule, of 3 tests"])


class Selection(unittest.TestCase):
    def test_filters_combine(self) -> None:
        self.assertEqual(len(catalog.select(False, [], [])), 130)
        self.assertEqual(len(catalog.select(True, [], [])), 28)
        chosen = catalog.select(True, ["Codec"], ["Base32", "Base64", "PosixParser"])
        self.assertEqual([target.simple_name for target in chosen], ["Base32"])

    def test_a_misspelt_class_gets_a_suggestion(self) -> None:
        with self.assertRaisesRegex(BenchError, "Did you mean PosixParser"):
            catalog.select(False, [], ["PosixParsr"])


class Statistics(unittest.TestCase):
    def test_published_figures_average_to_the_published_means(self) -> None:
        self.assertEqual(tables.show(tables.mean(row for row, _ in catalog.paper().values())), "88.8 / 83.7 / 52.0")
        self.assertEqual(tables.show(tables.mean(catalog.evosuite().values())), "81.3 / 77.1 / 60.5")

    def test_each_library_weighs_the_same(self) -> None:
        results = [scored(Target(project, "C", False), n) for project, n in [("A", 100), ("A", 80), ("B", 10)]]
        self.assertEqual(tables.overall(results), Figures(50, 50, None))

    def test_no_tests_score_zero_but_no_mutants_are_not_measured(self) -> None:
        self.assertEqual(ClassResult("A", "C", None, lines=[0, 9], mutants=[0, 0]).figures(), Figures(0, None, 0))
        self.assertEqual(ClassResult("A", "C", "T", lines=[9, 9], mutants=[0, 0]).figures(), Figures(100, None, None))

    def test_wilcoxon_is_exact(self) -> None:
        # Darwin's maize, Fisher's example.
        maize = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75]
        self.assertAlmostEqual(wilcoxon(maize, [0] * 15), 1352 / 2**15)
        self.assertEqual(wilcoxon([2, 2, 2, 2, 1], [1] * 5), 2 / 2**4)
        self.assertEqual(wilcoxon([1, 2], [1, 2]), 1)

    def test_a12_counts_a_tie_as_half(self) -> None:
        self.assertEqual(a12([2, 3], [1, 2]), 0.875)


class Runs(WithFolder):
    def test_a_run_resumes_only_with_its_own_settings(self) -> None:
        target = Target("Cli", "p.C", True)
        first = Run(self.folder, "one")
        first.begin(Settings({"seed": "1"}, False))
        first.save(scored(target, 40))

        second = Run(self.folder, "one")
        second.begin(Settings({"seed": "1"}, False))
        self.assertEqual(second.scored([target]), [scored(target, 40)])
        with self.assertRaisesRegex(BenchError, "other settings"):
            second.begin(Settings({"seed": "2"}, False))

    def test_deplc_is_not_reused_for_other_classes(self) -> None:
        run, results = Run(self.folder, "one"), [scored(target, 50) for target in catalog.select(True, ["Cli"], [])]
        run.save_library("Cli", LibraryResult([results[0].name], deplc=7))
        self.assertEqual([run.library("Cli", results[:count]).deplc for count in (1, 2)], [7, None])

    def test_an_ablation_takes_the_weakest_classes_and_shows_the_change(self) -> None:
        targets = catalog.select(True, ["Cli"], [])
        full, reduced = Run(self.folder, "full"), Run(self.folder, "reduced")
        for target, percent in zip(targets, (90, 60), strict=True):
            full.save(scored(target, percent))
            reduced.save(scored(target, percent - 4))
        self.assertEqual(ablation.weakest(full, targets, 1), targets[1:])
        self.assertRegex(ablation.summary({"": [full], "usages": [reduced]}, targets), r"usages .* 71\.0 +\| -4\.0")

    def test_a_test_class_counts_only_if_its_file_was_written(self) -> None:
        target = Target("Cli", "C", True)
        entry = {"testClass": "CTest", "skipped": {"code": "withheld", "reason": "it failed"}}
        self.assertEqual(generation.read_result(target, entry, self.folder).skipped, "[withheld] it failed")
        (self.folder / "CTest.java").write_text("class CTest {\n  @Test\n  void a() {}\n  @Test void b() {}\n}")
        self.assertEqual(generation.read_result(target, {"testClass": "CTest"}, self.folder).written, 2)


class Inputs(WithFolder):
    def test_a_subject_has_the_released_sources_and_the_binary_resources(self) -> None:
        jars = {"bin.jar": ["p/A.class", "p/zones", "META-INF/MANIFEST.MF"], "src.jar": ["p/A.java", "p/Unused.java"]}
        for name, files in jars.items():
            with ZipFile(self.folder / name, "w") as jar:
                for file in files:
                    jar.writestr(file, "")
        subjects.unpack(self.folder / "bin.jar", self.folder / "src.jar", self.folder)
        main = self.folder / "src" / "main"
        unpacked = sorted(file.relative_to(main).as_posix() for file in main.rglob("*") if file.is_file())
        self.assertEqual(unpacked, ["java/p/A.java", "resources/p/zones"])

    def test_test_dependencies_have_their_properties_expanded(self) -> None:
        pom = b"""<project xmlns="urn:pom"><properties><v>2</v></properties><dependencies>
            <dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version><scope>test</scope>
            </dependency><dependency><groupId>g</groupId><artifactId>b</artifactId><version>1</version></dependency>
            </dependencies></project>"""
        self.assertEqual(maven.test_dependencies(pom), ["g:a:2"])

    def test_deplc_leaves_out_the_files_under_test(self) -> None:
        report = ElementTree.fromstring("""<report><package name="p">
            <sourcefile name="A.java"><counter type="LINE" missed="1" covered="50"/></sourcefile>
            <sourcefile name="B.java"><counter type="LINE" missed="2" covered="7"/></sourcefile>
            <sourcefile name="Empty.java"/></package></report>""")
        self.assertEqual(scoring.lines_outside(report, ["p.A"]), 7)

    def test_failed_and_skipped_tests_have_not_passed(self) -> None:
        cases = "".join(f'<testcase classname="{kind}"><{kind}/></testcase>' for kind in ("failure", "skipped", "out"))
        (self.folder / "TEST-a.xml").write_text(f"<testsuite>{cases}</testsuite>")
        self.assertEqual(scoring.passed_tests(self.folder), ["out"])


class RecordedBytes(unittest.TestCase):
    def test_a_missing_a_new_and_a_changed_file_are_each_named(self) -> None:
        changes = recorded.differences({"a": "1", "b": "2", "c": "3"}, {"b": "2", "c": "4", "d": "5"})
        self.assertEqual(changes, ["missing a", "new d", "changed c"])
