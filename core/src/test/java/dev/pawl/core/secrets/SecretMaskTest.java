package dev.pawl.core.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretMaskTest {
    private final SecretMask mask =
            SecretMask.NONE.and(List.of("p@ss\"wörd\\/12345", "https://db.test/abcdef", "true", "production"));

    @Test
    void hidesASecretHoweverItIsEscaped() {
        assertThat(mask.apply(
                        "p@ss\"wörd\\/12345 p@ss\\\"wörd\\\\/12345 p@ss\"wörd\\\\/12345 p%40ss%22w%C3%B6rd%5C%2F12345"))
                .isEqualTo("*** *** *** ***");
    }

    @Test
    void hidesASecretThatWasCutShort() {
        assertThat(mask.apply("a p@ss\"wörd\\/12… b https://db.test/abc\nc p@ss\"wörd"))
                .isEqualTo("a ***… b ***\nc ***");
    }

    @Test
    void leavesPlainValuesAndTextThatOnlyBeginsAlike() {
        String text = "production is true at https://db.test/docs";

        assertThat(mask.apply(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgres://shop:tr0ub4dor%26x@db.test/shop      | failed for tr0ub4dor&x at db.test   | failed for *** at db.test
        mysql://root:abc123@db.test/shop                | mysql://root:abc123@db.test/other   | mysql://***@db.test/other
        {"project": "bakery-shop", "apiKey": "a\\"b/cdefgh"} | bakery-shop has a"b/cdefgh      | bakery-shop has ***
        {"id": "AKxA4F7EXAMPLEq9zT20x"}                 | no AKxA4F7EXAMPLEq9zT20x here       | no *** here
        Server=db.test;Password=open-sesame;Pool=5      | wrong: open-sesame.                 | wrong: ***.
        Bearer open-sesame                              | token open-sesame                   | token ***
        two words & more                                | a=two+words+%26+more&b              | a=***&b
        <two> words & more                              | <p>&lt;two&gt; words &amp; more</p> | <p>***</p>
        """)
    void hidesTheCredentialsWithinAValue(String value, String printed, String shown) {
        assertThat(SecretMask.NONE.and(SecretParts.ofSecret(value).toList()).apply(printed))
                .isEqualTo(shown);
    }

    @Test
    void takesOnlyTheCredentialsFromAFile() {
        String file = """
            \uFEFFJWT_SECRET=first-secret # a comment
            export STRIPE_KEY = "second secret"
            # OLD_TOKEN=commented-out
            VITE_TITLE=Dashboard
            GOOGLE_APPLICATION_CREDENTIALS=./account.json
            WEBHOOK_PATH=/api/webhook
            PASSWORD_RESET_URL=http://localhost:3001/api
            VITE_API_URL=http://localhost:3001/api
            DATABASE_URL='postgres://shop:third-secret@db.test/shop'
            PRIVATE_KEY="fourth-secret\\nfifth-secret
            sixth-secret"
            //registry.test/:_authToken=seventh-secret
            """;
        String plain =
                " Dashboard.tsx ./account.json app/api/webhook/route.ts http://localhost:3001/api db.test/shop commented-out a comment";

        for (String lineEnd : List.of("\n", "\r\n")) {
            SecretMask ofFile = SecretMask.NONE.and(
                    SecretParts.inFile(file.replace("\n", lineEnd)).toList());
            assertThat(ofFile.apply(
                            "first-secret second secret third-secret fourth-secret fifth-secret sixth-secret seventh-secret"
                                    + plain))
                    .isEqualTo("*** *** *** *** *** *** ***" + plain);
        }
    }

    @Test
    void noRandomSecretSurvivesBase64OrColour() {
        Random random = new Random(15);
        for (int round = 0; round < 300; round++) {
            String secret = random.ints(random.nextInt(30, 120), '!', '~')
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
            SecretMask ofSecret =
                    SecretMask.NONE.and(SecretParts.ofSecret(secret).toList());
            int cut = random.nextInt(1, secret.length());
            assertThat(ofSecret.apply("a " + secret.substring(0, cut) + "\u001b[01;31m\u001b[K" + secret.substring(cut)
                            + "\u001b[m b"))
                    .isEqualTo("a \u001b[01;31m\u001b[K***\u001b[m b");

            byte[] around = (" ".repeat(random.nextInt(80)) + secret + " ".repeat(random.nextInt(5))).getBytes(UTF_8);
            for (Base64.Encoder encoder : List.of(
                    Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder(76, new byte[] {'\n'}))) {
                String encoded = encoder.encodeToString(around);
                long hidden = encoded.length()
                        - ofSecret.apply(encoded).replace("*", "").length();
                // A wrap may leave a few characters at each end.
                assertThat(hidden).as(encoded).isGreaterThanOrEqualTo(secret.length() * 4L / 3 - 16);
            }
        }
    }
}
