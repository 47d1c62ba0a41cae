package dev.pawl.e2b.client;

import static dev.pawl.e2b.client.ScriptedE2b.LIMIT;
import static dev.pawl.e2b.client.ScriptedE2b.data;
import static dev.pawl.e2b.client.ScriptedE2b.events;
import static dev.pawl.e2b.client.ScriptedE2b.failure;
import static dev.pawl.e2b.client.ScriptedE2b.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.client.E2bException.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import mockwebserver3.MockResponse;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import okio.Buffer;

class StreamFramingTest {
    /** Valid text of every width, mixed with stray bytes. */
    @Provide
    Arbitrary<byte[]> output() {
        Arbitrary<byte[]> text = Arbitraries.of("a", "\n", "é", "€", "😀").map(character -> character.getBytes(UTF_8));
        return Arbitraries.oneOf(text, text, Arbitraries.bytes().map(stray -> new byte[] {stray}))
                .list()
                .ofMaxSize(40)
                .map(pieces -> {
                    ByteArrayOutputStream joined = new ByteArrayOutputStream();
                    pieces.forEach(joined::writeBytes);
                    return joined.toByteArray();
                });
    }

    @Property(seed = "1", tries = 60)
    void outputIsTheSameHoweverItIsCut(
            @ForAll("output") byte[] stdout,
            @ForAll("output") byte[] stderr,
            @ForAll Random cuts,
            @ForAll @IntRange(min = -1, max = 255) int exitCode)
            throws IOException {
        Map<String, Buffer> unsent = Map.of("stdout", new Buffer().write(stdout), "stderr", new Buffer().write(stderr));
        List<String> events = new ArrayList<>();
        while (unsent.values().stream().anyMatch(rest -> rest.size() > 0)) {
            String channel = cuts.nextBoolean() ? "stdout" : "stderr";
            Buffer rest = unsent.get(channel);
            events.add(data(channel, rest.readByteArray(Math.min(rest.size(), cuts.nextInt(6)))));
        }
        events.add("{'end':{'exitCode':" + exitCode + "}}");
        List<Output> received = new ArrayList<>();

        try (ScriptedE2b e2b = new ScriptedE2b()) {
            e2b.reply(new MockResponse.Builder()
                    .chunkedBody(events(events.toArray(String[]::new)), 1 + cuts.nextInt(50)));
            assertThat(e2b.sandbox.commands().attach(7).await(received::add)).hasValue(exitCode);
        }

        assertReceived(received, Output.Channel.STDOUT, stdout);
        assertReceived(received, Output.Channel.STDERR, stderr);
    }

    @Property(seed = "2", tries = 60)
    void aStreamCutAnywhereIsNeverASuccess(@ForAll("output") byte[] stdout, @ForAll Random cut) throws IOException {
        Buffer whole = events(data("stdout", stdout), "{'end':{}}");

        try (ScriptedE2b e2b = new ScriptedE2b()) {
            e2b.reply(stream(new Buffer().write(whole.readByteArray(cut.nextInt((int) whole.size())))));
            failure(Kind.BROKEN_CONNECTION, () -> e2b.sandbox.commands().run(Command.of("true"), LIMIT));
        }
    }

    private static void assertReceived(List<Output> received, Output.Channel channel, byte[] sent) {
        Buffer bytes = new Buffer();
        StringBuilder text = new StringBuilder();
        received.stream().filter(output -> output.channel() == channel).forEach(output -> {
            bytes.write(output.bytes());
            text.append(output.text());
        });
        assertThat(bytes.readByteArray()).isEqualTo(sent);
        assertThat(text).hasToString(new String(sent, UTF_8));
    }
}
