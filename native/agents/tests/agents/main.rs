//! The checks, repairs, listings and the whole loop, against compiled classes and without a JVM.

mod checks;
mod context;
mod in_memory;
mod nearness;
mod repairs;
mod rounds;

use std::sync::LazyLock;

use mockless_agents::check::{Checker, Protocols};
use mockless_analysis::{Knowledge, Sources};
use mockless_index::fixtures::Fixture;
use mockless_model::ClassName;

const PEN: &str = r#"/* Licence. */
package p;
public class Pen {
    public enum Tip { FINE, BROAD }
    private final Ink ink;
    private Label label;
    private int pressure;
    public Pen(Ink ink) { this.ink = ink; }
    public void setLabel(Label label) { this.label = label; }
    public void press(int pressure) { this.pressure = pressure; }
    public void write() { if (label == null) throw new IllegalStateException("no label"); }
    public void close() throws java.io.IOException {}
    public String getColour() { return ink.colour(); }
    public Tip tip() { return Tip.FINE; }
    public boolean isDry() { return false; }
    public long stroke(int length) { return width(length); }
    /** How wide a stroke is. */
    private long width(int length) {
        long width = 1;
        if (length < 0 || length > 99) throw new IllegalArgumentException();
        for (int i = 0; i < length; i++) {
            if (pressure > 3 && i % 2 == 0) {
                width +=
                    2;
            } else if (pressure > 1 || i == 7) {
                width++;
            }
        }
        if (ink.colour().isEmpty() && width > 5) return 0;
        return width > 50 ? 50 : width;
    }
}"#;

struct World {
    _fixture: Fixture,
    knowledge: Knowledge,
    pen: ClassName,
}

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let fixture = Fixture::compile(&[
        PEN,
        "package p; public abstract class Ink { public abstract String colour(); }",
        "package p; public class BlueInk extends Ink { public String colour() { return \"blue\"; } }",
        "package p; public class Label { public Label(String text) {} }",
        "package p; public class Gate {
            public String open(BlueInk ink) {
                if (ink == null) {
                    refuse();
                }
                return ink.colour();
            }
            public void force() {
                refuse();
            }
            private void refuse() { throw new IllegalStateException(); }
        }",
        "package p; public @interface Inject {}",
        "package p; public class Desk {
            @Inject private Pen pen;
            private Label label;
            /** Signs with {@link Ink} that is dry. */
            public String sign(Stamp stamp) { return stamp.mark() + pen.getColour() + pen.isDry() + label; }
            public int fill(java.io.Reader form) throws java.io.IOException { return count(form.read()); }
            private int count(int first) {
                int count = first;
                count *= 2;
                count += 3;
                return count;
            }
            public long copy(Gate gate) {
                long width = pen.stroke(1);
                gate.force();
                width += pen.stroke(2);
                return width;
            }
        }",
        "package p; public interface Stamp { /** Gives the mark,\n * never null. */ String mark(); }",
        "package q; public class Schema { public void load() {} }",
        "package r; public class Schema { public void check() {} }",
        "package org.junit.jupiter.api; public @interface Test {}",
        "package org.junit.jupiter.api; public class Assertions {
            public static void assertEquals(Object a, Object b) {}
            public static void assertTrue(boolean b) {}
            public static void assertFalse(boolean b) {}
            public static void assertNull(Object a) {}
            public static void assertNotNull(Object a) {}
            public static void assertThrows(Class<?> c, Runnable r) {}
        }",
    ]);
    let sources = Sources {
        main_roots: vec![fixture.source_root.clone()],
        base_dir: fixture.base_dir.clone(),
        ..Sources::default()
    };
    World { knowledge: Knowledge::new(fixture.index.clone(), sources), _fixture: fixture, pen: ClassName::new("p/Pen") }
});

fn checker(protocols: &Protocols) -> Checker<'_> {
    Checker { knowledge: &WORLD.knowledge, target: &WORLD.pen, symbols: true, protocols: Some(protocols), memory: None }
}

/// `pen` is new, and the statements start on line 7.
fn test(statements: &str) -> String {
    format!(
        "package p;\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.Test;\nclass PenTest {{\n\
         @Test void t() {{\nPen pen = new Pen(new BlueInk());\n{statements}\n}}\n}}\n"
    )
}
