//! The Maven and Gradle plugins, in the real tools. They get only the folder that
//! `runtime --maven-repo` writes, and no binary on the PATH.

use crate::builds::{add_a_forbidden_dependency, assert_free_of_checks, fix_the_bug};
use crate::project::{Project, Ran, testdata};
use std::process::Command;
use xtask::tools::{gradle, maven_in};

const REPORT: &str = "model.Cart.add() (Cart.java:8) broke @OnOwnerThread";
const TEST: &str = "during the test app.ShopTest.restoresTheCart";
const RACE: &str = "package app; class RaceIT { int count;
    @org.junit.jupiter.api.Test void races() throws Exception {
        Thread other = new Thread(() -> count++); other.start(); count++; other.join(); } }";

struct Shop(Project);

impl Shop {
    fn new() -> Self {
        let project = Project::new();
        project.copy_in(&testdata("examples/shop"), "my shop");
        project.threadcheck("runtime --maven-repo team").ok();
        Self(project)
    }

    fn run(&self, mut tool: Command, line: &str) -> Ran {
        self.0.run(tool.current_dir(self.0.path("my shop")).args(line.split_whitespace()))
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let (file, text) = (format!("my shop/{file}"), self.0.text(&format!("my shop/{file}")));
        assert!(text.contains(old), "{file} has no {old}");
        self.0.write(file, text.replace(old, new));
    }

    fn has(&self, file: &str) -> bool {
        self.0.path("my shop").join(file).exists()
    }

    /// Its local repository is empty at first.
    fn maven(&self, line: &str) -> Ran {
        let repository =
            format!("<id>team</id><url>file://{}</url>", self.0.path("team").display());
        let settings = format!(
            "<settings><profiles><profile><id>team</id>
            <repositories><repository>{repository}</repository></repositories>
            <pluginRepositories><pluginRepository>{repository}</pluginRepository></pluginRepositories>
            </profile></profiles><activeProfiles><activeProfile>team</activeProfile></activeProfiles></settings>"
        );
        let mut maven = maven_in(&self.0.path("local")).unwrap();
        maven.arg("--no-transfer-progress").arg("--global-settings");
        maven.arg(self.0.write("settings.xml", settings));
        self.run(maven, line)
    }

    fn gradle(&self, line: &str) -> Ran {
        let mut gradle = gradle().unwrap();
        gradle.arg(format!("-Dmaven.repo.local={}", self.0.path("team").display()));
        gradle.args(["--build-cache", "--configuration-cache", "--warning-mode=fail"]);
        gradle.arg("-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -Xmx700m");
        self.run(gradle, line)
    }
}

#[test]
fn maven_fails_on_a_finding_and_keeps_the_rest_of_the_build() {
    let shop = Shop::new();
    shop.maven("package -T 2 -Pcoverage").exits(1).says(REPORT).says(TEST).lacks("no JVM");
    assert!(shop.0.text("my shop/app/target/site/threadcheck/test.html").contains("Shop.java"));
    assert!(!shop.has("model/target/site"));

    shop.maven("test -Dthreadcheck.update-baseline").ok();
    assert!(
        shop.has("app/threadcheck-baselines/test.json") && !shop.has("model/threadcheck-baselines")
    );
    let own = "class OwnTest { @org.junit.jupiter.api.Test void own() { Integer.parseInt(System.getProperty(\"own\")); } }";
    shop.0.write("my shop/app/src/test/java/OwnTest.java", own);
    shop.0.write("my shop/app/src/test/java/app/RaceIT.java", RACE);
    let after_tests = shop.maven("verify -Pcoverage,integration").exits(1);
    after_tests
        .says("1 in the baseline")
        .says("data race")
        .says("during the test app.RaceIT.races");
    assert!(shop.0.text("my shop/app/target/site/jacoco/jacoco.csv").contains(",app,Shop,0,"));
    assert_free_of_checks(&shop.0, "my shop/app/target/app-1.jar");

    fix_the_bug(&shop.0);
    std::fs::remove_dir_all(shop.0.path("my shop/app/threadcheck-baselines")).unwrap();
    shop.maven("test -DargLine=-Down=1").ok().says("no violations; 1 JVM checked");
    shop.maven("test -DforkCount=0 -Down=1").exits(1).says("set forkCount to 1 or more");

    let goals = "test -DskipTests threadcheck:instrument threadcheck:verify threadcheck:explore";
    shop.edit(
        "threadcheck.toml",
        "[deps]",
        "[build]\nallow-unknown = true\nexplore = ['app.RaceIT#races']\n[deps]",
    );
    shop.maven(goals).exits(1).says("proved").says("data race").lacks("JVM checked");
    assert!(shop.has("model/target/threadcheck/instrument/classes/model/Cart.class"));
    add_a_forbidden_dependency(&shop.0);
    shop.maven("process-classes").exits(1).says("javax.swing.JLabel, as its type");
    let elsewhere = shop.maven("process-classes -Dos.arch=sparc").exits(1);
    elsewhere.says("for linux-sparc").says("threadcheck runtime --maven-repo");
}

#[test]
fn gradle_does_too_and_keeps_its_up_to_date_check_and_caches() {
    let shop = Shop::new();
    shop.edit(
        "settings.gradle",
        "rootProject",
        "buildCache.local.directory = file('cache')\nrootProject",
    );
    for _ in 0..2 {
        shop.gradle("build --parallel").exits(1).says(REPORT).says(TEST);
    }
    assert!(shop.0.text("my shop/app/build/reports/threadcheck/test.html").contains("Shop.java"));
    shop.gradle("build -Dthreadcheck.update-baseline").ok();
    shop.gradle("build jacocoTestReport").ok().says("1 in the baseline");
    let coverage = shop.0.text("my shop/app/build/reports/jacoco/test/jacocoTestReport.csv");
    assert!(coverage.contains(",app,Shop,0,"));
    assert_free_of_checks(&shop.0, "my shop/app/build/libs/app.jar");
    shop.gradle("build").ok().says(":app:test UP-TO-DATE");
    shop.gradle("clean build").ok().says(":app:test FROM-CACHE");
    assert!(shop.has("app/build/reports/threadcheck/test.html"));
    std::fs::remove_dir_all(shop.0.path("my shop/app/threadcheck-baselines")).unwrap();
    shop.gradle("build").exits(1).says(REPORT).says("Configuration cache entry reused");

    // Gradle knows nothing of a contract file.
    fix_the_bug(&shop.0);
    shop.edit(
        "threadcheck.toml",
        "[deps]",
        "contracts = ['more.xml']\n[build]\nallow-unknown = true\n[deps]",
    );
    shop.0.write("my shop/more.xml", "<threadcheck/>");
    shop.gradle("build").ok().says("no violations; 1 JVM checked");
    let rule =
        "<class name='app.Shop'><predicate type='threadcheck.predicates.OnlyEventThread'/></class>";
    shop.0.write("my shop/more.xml", format!("<threadcheck>{rule}</threadcheck>"));
    shop.gradle("build").exits(1).says("broke @OnlyEventThread");
    shop.edit("app/src/test/java/app/ShopTest.java", "assertEquals(1,", "assertEquals(2,");
    shop.gradle("build").exits(1).says("1 failed").says("broke @OnlyEventThread");

    shop.0.write("my shop/more.xml", "<threadcheck/>");
    shop.0.write("my shop/app/src/test/java/app/RaceIT.java", RACE);
    add_a_forbidden_dependency(&shop.0);
    // A result of one command must not come from the cache for another.
    shop.gradle("threadcheckVerify").ok().says("proved");
    shop.gradle("--continue threadcheckInstrument threadcheckDeps threadcheckExplore -Dthreadcheck.test=app.RaceIT")
        .exits(1)
        .says("javax.swing.JLabel, as its type")
        .says("data race");
    assert!(shop.has("model/build/threadcheck/instrument/classes/model/Cart.class"));
}
