package dev.pawl.dev;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pawl.store.Store;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** Holds which module may use which: between modules by their poms, and within them by their classes. */
class ModuleRulesTest {
    private static final Map<String, Set<String>> MAY_USE = Map.ofEntries(
            Map.entry("domain", Set.of()),
            Map.entry("e2b/client", Set.of()),
            Map.entry("e2b/local", Set.of()),
            Map.entry("store", Set.of("domain")),
            Map.entry("workflows", Set.of("domain")),
            Map.entry("core", Set.of("workflows", "store", "e2b/client")),
            Map.entry("activities", Set.of("core")),
            Map.entry("runtime", Set.of("workflows", "store", "e2b/client")),
            Map.entry("worker", Set.of("activities", "runtime")),
            Map.entry("starter-api", Set.of("core", "runtime")),
            Map.entry("cli", Set.of("e2b/client")),
            Map.entry("bench", Set.of("temporal-dev")),
            Map.entry("temporal-dev", Set.of("worker", "starter-api", "e2b/local", "cli")));

    private static final String INPUT_AND_OUTPUT = "java\\.io\\.(?!Serial).*|java\\.nio\\.(file|channels)\\..*"
            + "|java\\.net\\.(?!URI|URL(En|De)coder).*|javax?\\.sql\\..*|java\\.lang\\.(Process.*|Runtime)";
    private static final String UNREPEATABLE = "java\\.lang\\.(System|Thread)|java\\.time\\.Clock|java\\.util\\.Timer"
            + "|java\\.security\\.SecureRandom|java\\.util\\.concurrent\\.(?!TimeUnit|CancellationException).*";

    /** The client's package runs outside workflows. */
    private static final DescribedPredicate<JavaClass> WORKFLOW_CODE = JavaClass.Predicates.resideInAPackage(
                    "dev.pawl.workflows..")
            .and(JavaClass.Predicates.resideOutsideOfPackage("dev.pawl.workflows.client"));

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.pawl");

    @Test
    void everyModuleUsesOnlyWhatItMay() throws XPathExpressionException {
        List<String> modules = select(".", "/*/*[name()='modules']/*");
        assertThat(modules).containsExactlyInAnyOrderElementsOf(MAY_USE.keySet());

        for (String module : modules) {
            List<String> allowed = new ArrayList<>();
            for (String other : MAY_USE.get(module)) {
                allowed.addAll(select(other, "/*/*[name()='artifactId']"));
            }
            List<String> used = select(
                    module,
                    "/*/*[name()='dependencies']/*[*[name()='groupId']='dev.pawl'][not(*[name()='scope']='test')]"
                            + "/*[name()='artifactId']");
            assertThat(used).as("what %s uses", module).isSubsetOf(allowed);
        }
    }

    @Test
    void theDomainStandsAlone() {
        classes()
                .that()
                .resideInAPackage("dev.pawl.domain..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.pawl.domain..", "java..", "org.jspecify..")
                .check(CLASSES);
    }

    @Test
    void workflowsUseOnlyTheDomainAndTemporalsWorkflowApi() {
        classes()
                .that(WORKFLOW_CODE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.pawl.workflows..",
                        "dev.pawl.domain..",
                        "io.temporal.workflow..",
                        "io.temporal.activity..",
                        "io.temporal.common..",
                        "io.temporal.failure..",
                        "io.temporal.api.enums..",
                        "com.fasterxml.jackson.annotation",
                        "java..",
                        "org.jspecify..",
                        "org.slf4j")
                .check(CLASSES);
    }

    @Test
    void workflowsDoNothingThatAReplayCouldNotRepeat() {
        noClasses()
                .that(WORKFLOW_CODE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(INPUT_AND_OUTPUT + "|" + UNREPEATABLE + "|org\\.slf4j\\.LoggerFactory")
                .orShould()
                .callMethod("java.time.Instant", "now")
                .orShould()
                .callMethod("java.util.UUID", "randomUUID")
                .orShould()
                .callMethod("java.lang.Math", "random")
                .check(CLASSES);
    }

    @Test
    void onlyWiringTakesTheWholeStore() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.pawl.store", "dev.pawl.dev..")
                .and()
                .haveNameNotMatching(".*(Configuration|StoreParts)")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Store.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheStoreWritesSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.pawl.store..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Database.class, Cipher.class)
                .orShould()
                .callMethodWhere(DescribedPredicate.describe(
                        "takes a piece of SQL",
                        call -> call.getTargetOwner().getPackageName().startsWith("dev.pawl.store")
                                && call.getTarget().getRawParameterTypes().stream()
                                        .anyMatch(type -> type.isEquivalentTo(Object[].class))))
                .check(CLASSES);
    }

    @Test
    void noPackageOutgrowsItsSubject() {
        assertThat(CLASSES.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting())))
                .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(25));
    }

    @Test
    void springStaysInTheThreeApplicationsAndWhatTheyShare() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.pawl.runtime..", "dev.pawl.worker..", "dev.pawl.api..", "dev.pawl.dev..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(CLASSES);
    }

    @Test
    void theE2bModulesKnowNothingOfPawl() {
        noClasses()
                .that()
                .resideInAPackage("dev.pawl.e2b..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.pawl\\.(?!e2b\\.).*")
                .check(CLASSES);
    }

    @Test
    void onlyTheDoctorOfTheCliGoesAroundTheApi() {
        noClasses()
                .that()
                .resideInAPackage("dev.pawl.cli..")
                .and()
                .resideOutsideOfPackage("dev.pawl.cli.doctor")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.pawl.e2b..")
                .check(CLASSES);
    }

    private static List<String> select(String module, String expression) throws XPathExpressionException {
        var pom = new InputSource(Path.of(System.getProperty("pawl.root"), module, "pom.xml")
                .toUri()
                .toString());
        var nodes = (NodeList) XPathFactory.newInstance().newXPath().evaluate(expression, pom, XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(index -> nodes.item(index).getTextContent())
                .toList();
    }
}
